/* The async methods that have begun and not finished, found by a walk of the heap. */
#pragma once

#include "debug/session/session.h"

/* Appends a line for each, with what it waits for. The subject is empty, or `-all` to include other
 * people's methods. */
MUST_CHECK bool session_report_tasks(Session *session, Span subject, Buffer *lines, Error *error);
