/* Adding, finding and deleting a session's breakpoints. The program must stand still for a change
 * (see session_hold), and session_arm_breakpoints then sets the new ones in it. */
#pragma once

#include "debug/session/session.h"

/* `text` is the location as the user gave it, and the condition may be empty. These give null on a
 * failure, and then use up no number. */
Breakpoint *session_add_breakpoint(Session *session, Span text, const Location *location,
                                   Span condition, Error *error);
Breakpoint *session_add_catchpoint(Session *session, BreakpointKind kind, Span types,
                                   Span condition, Error *error);

/* Gives a number that no breakpoint will have. */
unsigned session_reserve_breakpoint_number(Session *session);

/* By its number. Gives null on a failure. */
Breakpoint *session_find_breakpoint(const Session *session, unsigned number, Error *error);

/* In the order in which they were added; null beyond the last. */
Breakpoint *session_nth_breakpoint(const Session *session, size_t index);

/* Leaves the old condition in place if the new one is refused. An empty one removes it. */
MUST_CHECK bool session_set_condition(Session *session, Breakpoint *breakpoint, Span condition,
                                      Error *error);

/* Passes over the next `count` hits; or, if the program is not being run, the next run's first. */
void session_ignore_hits(const Session *session, Breakpoint *breakpoint, uint32_t count);

void session_delete_breakpoint(Session *session, Breakpoint *breakpoint);
void session_delete_all_breakpoints(Session *session);
