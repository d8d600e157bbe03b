/* Whether a breakpoint that was hit, or an exception, is a reason to stop. Conditions and messages
 * are evaluated here, on the selected thread, which may run the program's code. */
#pragma once

#include "debug/session/session.h"

/* The stop has no reason if the program is to go on. */
Stop trigger_breakpoint(Session *session, const TargetEvent *event);
Stop trigger_exception(Session *session, const TargetEvent *event);

/* Checks a condition before it is given to the breakpoint: its syntax, and that it assigns nothing.
 * Where the language is not known yet, a `=` is left for the first hit to judge. */
MUST_CHECK bool trigger_check_condition(Session *session, const Breakpoint *breakpoint,
                                        Span condition, Error *error);

/* Whether the text is a hit rule with an expression for its count, such as `>= limit`. It sets
 * `error` only for a fault in that expression. */
MUST_CHECK bool trigger_check_hit_expression(Session *session, Span text, Error *error);
