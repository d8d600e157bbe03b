#include "debug/stepping/jump.h"

#include "debug/rewriting/rewriting.h"
#include "debug/session/session_private.h"
#include "target/rewritten.h"

bool session_find_jump(Session *session, const Location *location, Place *place, Error *error)
{
    CLEANUP(vector_deinit) Places places = {0};
    if (!session_require_frame(session, error))
        return false;
    Place here = session_frame(session, 0)->place;
    if (!location_resolve(location, here.module, &places, error))
        return false;
    VECTOR_EACH (each, &places)
        if (each->method == here.method) {
            *place = *each;
            return true;
        }
    return FAIL(error, "the next statement must be in the method that is running");
}

static bool holds(uint32_t start, uint32_t end, uint32_t offset)
{
    return start <= offset && offset < end;
}

/* The machine code of a handler or a filter is a function of its own. */
static bool check_same_handler(const MethodBody *body, uint32_t from, uint32_t to, Error *error)
{
    VECTOR_EACH (clause, &body->clauses) {
        bool is_in = holds(clause->handler_start, clause->handler_end, from);
        if (is_in != holds(clause->handler_start, clause->handler_end, to))
            return FAIL(error, "that is %s %s block", is_in ? "outside this" : "inside a",
                        clause->kind >= CLAUSE_FINALLY ? "finally" : "catch");
        if (clause->kind == CLAUSE_FILTER &&
            holds(clause->filter_start, clause->handler_start, from) !=
                holds(clause->filter_start, clause->handler_start, to))
            return FAIL(error, "that would enter or leave a filter");
    }
    return true;
}

/* Whether the evaluation stack `here` has a value of the right type for each slot of `there`. */
static bool stack_provides(const StackSlot *here, const StackSlot *there)
{
    while (stack_depth(here) > stack_depth(there))
        here = here->below;
    for (; here && there && here->type == there->type; here = here->below)
        there = there->below;
    return !there;
}

/* Checks that a jump in an exact frame is safe. The runtime refuses to move such a frame, so ilk
 * moves it without the runtime's checks. */
static bool check_exact_jump(const Session *session, const Frame *frame, uint32_t offset,
                             Error *error)
{
    const Typing *typing = &frame->rewrite->typing;
    const TypedInstruction *here = typing_at(typing, frame->place.offset);
    if (stop_is_exception(&session->stop) && session->stop.thread == frame->thread)
        return FAIL(error, "the thread is throwing an exception");
    bool was_halted = session->stop.thread != frame->thread || session->stop.reason == STOP_PAUSE ||
                      session->stop.reason == STOP_BREAK || session->abandoned.thread;
    if (was_halted || !here)
        return FAIL(error, "the thread is not at a place where that is safe");
    if (!spill_has_stop(&frame->rewrite->spill, offset))
        return FAIL(error, "nothing can stop there");
    return check_same_handler(&typing->body, frame->place.offset, offset, error) &&
           (stack_provides(frame->is_at_stop ? here->before : NULL,
                           typing_at(typing, offset)->before) ||
            FAIL(error, "the evaluation stack there needs values that it does not have here"));
}

static bool jump_exactly(Session *session, const Frame *frame, uint32_t offset, Error *error)
{
    if (!check_exact_jump(session, frame, offset, error))
        return FAIL_WITHIN(error, "cannot set the next statement");
    if (!target_rewritten_resume_at(frame->handle, offset, error))
        return false;
    session_refresh_threads(session);
    return true;
}

bool session_jump(Session *session, Place place, Error *error)
{
    if (!session_require_ability(session, ABILITY_WRITE, error) ||
        !session_require_frame(session, error))
        return false;
    const Frame *frame = session_frame(session, 0);
    if (!place_same_method(frame->place, place))
        return FAIL(error, "the next statement must be in the method that is running");
    if (!(frame->is_exact ? jump_exactly(session, frame, place.offset, error)
                          : target_frame_jump(frame->handle, place.offset, error)))
        return false;
    session->step.left_frame = false;
    session_forget_frames(session);
    return true;
}
