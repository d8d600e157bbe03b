/* Whether a breakpoint that was hit, or an exception, is a reason to stop. Conditions and messages
 * are evaluated here, on the selected thread, which may run the program's code. */
#pragma once

#include "debug/session.h"

/* The stop has no reason if the program is to go on. */
Stop trigger_breakpoint(Session *session, const ClrEvent *event);
Stop trigger_exception(Session *session, const ClrEvent *event);
