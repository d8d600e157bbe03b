/* The agent's thread, which serves one debugger after another. */
#pragma once

#include "agent/runtime.h"

/* `name` is the socket's: see AGENT_SOCKET_FORMAT. */
HRESULT server_start(ICorProfilerInfo4 *info, const char *name, size_t name_size);

/* After this call the agent makes no more calls to the runtime. */
void server_retire(void);
