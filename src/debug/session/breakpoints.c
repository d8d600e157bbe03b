#include "debug/session/breakpoints.h"

#include "debug/breakpoints/triggers.h"
#include "debug/session/session_private.h"

static Breakpoint *keep_with_condition(Session *session, Breakpoint *added, Span condition,
                                       Error *error)
{
    if (!added || session_set_condition(session, added, condition, error))
        return added;
    breakpoints_withdraw(&session->breakpoints, added);
    return NULL;
}

Breakpoint *session_add_breakpoint(Session *session, Span text, const Location *location,
                                   Span condition, Error *error)
{
    Breakpoint *added =
        breakpoints_add(&session->breakpoints, text, location, &session->modules, error);
    return keep_with_condition(session, added, condition, error);
}

Breakpoint *session_add_catchpoint(Session *session, BreakpointKind kind, Span types,
                                   Span condition, Error *error)
{
    Breakpoint *added = breakpoints_add_catch(&session->breakpoints, kind, types);
    return keep_with_condition(session, added, condition, error);
}

unsigned session_reserve_breakpoint_number(Session *session)
{
    return ++session->breakpoints.last_number;
}

Breakpoint *session_find_breakpoint(const Session *session, unsigned number, Error *error)
{
    return breakpoints_find(&session->breakpoints, number, error);
}

Breakpoint *session_nth_breakpoint(const Session *session, size_t index)
{
    return index < session->breakpoints.all.count ? session->breakpoints.all.items[index] : NULL;
}

bool session_set_condition(Session *session, Breakpoint *breakpoint, Span condition, Error *error)
{
    if (!trigger_check_condition(session, breakpoint, condition, error))
        return false;
    breakpoint_set_condition(breakpoint, condition);
    return true;
}

void session_ignore_hits(const Session *session, Breakpoint *breakpoint, uint32_t count)
{
    uint32_t serial = breakpoint->rule.ignore_serial + 1;
    breakpoint->hits_before_ignore = session->state == SESSION_IDLE ? 0 : breakpoint->hits;
    breakpoint->rule = EVERY_HIT;
    breakpoint->rule.ignore_serial = serial;
    breakpoint->rule.first = (uint32_t)MINIMUM((uint64_t)count + 1, UINT32_MAX);
}

void session_delete_breakpoint(Session *session, Breakpoint *breakpoint)
{
    breakpoints_delete(&session->breakpoints, breakpoint);
}

void session_delete_all_breakpoints(Session *session)
{
    breakpoints_delete_all(&session->breakpoints);
}
