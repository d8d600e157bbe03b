/* The adapter's two halves. The Adapter in ilk's own process talks to the client, and begins and
 * ends runs. Each worker has another Adapter, which answers the requests about its process. */
#pragma once

#include "dap/adapter.h"

/* For ilk's own process. */
DebuggerFace adapter_face(Adapter *adapter);
MUST_CHECK bool remote_answer(Adapter *adapter, const json_t *request, json_t *body, Error *error);

/* For a worker. It takes over the reference to the event. */
void remote_pass_event(const Adapter *adapter, json_t *event, bool is_urgent);
