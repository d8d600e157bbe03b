/* Func-eval: running the program's code on the selected thread while the program is stopped. */
#pragma once

#include "debug/session/session.h"
#include "os/wait.h"
#include "target/call.h"

typedef enum CallOutcome {
    CALL_RETURNED,
    CALL_THREW,
    CALL_TIMED_OUT,
    CALL_FAILED,
} CallOutcome;

/* Returns when the call is over. `result` is what it returned or threw; the other outcomes fill in
 * the error. The user's interruption ends the call, and breakpoints within it are passed over. */
CallOutcome session_call(Session *session, const TargetCall *call, Deadline deadline,
                         TargetValue **result, Error *error);
