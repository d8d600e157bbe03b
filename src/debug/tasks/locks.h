/* Who holds each lock and who waits for it, for `lock` on any object and on a
 * System.Threading.Lock. */
#pragma once

#include "debug/session/session.h"

/* Appends some lines for each lock that is held or waited for, and then one for each deadlock. */
MUST_CHECK bool session_report_locks(Session *session, Span subject, Buffer *lines, Error *error);
