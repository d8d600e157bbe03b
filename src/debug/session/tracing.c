#include "debug/session/tracing.h"

#include "analysis/spill/spill_steps.h"
#include "debug/rewriting/rewriting.h"
#include "debug/session/execution.h"
#include "debug/session/lifetime.h"
#include "debug/session/session_private.h"

/* Turns off calls that show values, since running code would change what the program does. */
Breakpoint *trace_prepare(Session *session, Span method, bool with_callees, Error *error)
{
    session->settings.calls_to_show = false;
    session->settings.exact = with_callees ? EXACT_ALL : EXACT_AUTO;
    Location location;
    if (!session_load(session, error) || !location_parse(&location, method, &session->arena, error))
        return NULL;
    if (location.kind != LOCATION_METHOD) {
        error_format(error, "expected the name of a method, not '%.*s'", SPAN_ARGS(method));
        return NULL;
    }
    location.is_everywhere = true;
    return breakpoints_add(&session->breakpoints, method, &location, &session->modules, error);
}

static Breakpoint *breakpoint_of(const Trace *trace)
{
    return trace->session->breakpoints.all.items[0];
}

static bool is_traced(const Trace *trace, Place place)
{
    VECTOR_EACH (site, &breakpoint_of(trace)->sites)
        if (place_same_method(site->place, place))
            return true;
    return false;
}

static bool is_within_traced_call(const Trace *trace)
{
    const Frame *frame = session_frame(trace->session, 0);
    if (frame && trace->session->stop.reason == STOP_STEP && frame->address < trace->tail_caller)
        return true;
    while (frame && !is_traced(trace, frame->place))
        frame = session_frame(trace->session, frame->number + 1);
    return frame;
}

const Frame *trace_frame(const Trace *trace)
{
    Session *session = trace->session;
    const Frame *frame = stop_was_sought(&session->stop) ? session_frame(session, 0) : NULL;
    if (!frame || !frame->is_at_stop || !is_within_traced_call(trace))
        return NULL;
    session_explain_inexact(session, frame);
    return frame;
}

static void note_tail_call(Trace *trace)
{
    const Frame *frame = session_frame(trace->session, 0),
                *caller = session_frame(trace->session, 1);
    const TypedInstruction *next =
        caller && frame->is_exact ? typing_at(&frame->rewrite->typing, frame->place.offset) : NULL;
    if (next && spill_step_is_tail_call(next))
        trace->tail_caller = MAXIMUM(trace->tail_caller, caller->address);
}

bool trace_go_on(Trace *trace, bool is_over, Error *error)
{
    Session *session = trace->session;
    if (is_over)
        breakpoint_enable(breakpoint_of(trace), false);
    bool steps = trace->with_callees && breakpoint_of(trace)->is_enabled &&
                 session->stop.reason != STOP_UNHANDLED && is_within_traced_call(trace);
    if (steps)
        note_tail_call(trace);
    else
        trace->tail_caller = 0;
    return steps ? session_step(session,
                                (StepOrder){.kind = STEP_INTO, .unit = STEP_BY_INSTRUCTION}, error)
                 : session_continue(session, error);
}
