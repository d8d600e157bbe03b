#include "debug/stepping.h"

static bool goes_by_lines(const Step *step, const Frame *frame)
{
    return pdb_is_open(&frame->place.module->pdb) && !step->by_instruction;
}

/* The runtime cannot pause a thread that it is stepping. So it is given one statement at a time,
 * and a loop on a single line can still be interrupted. */
static bool launch(Session *session, const Frame *frame, Error *error)
{
    Step *step = &session->step;
    IlRange range = {frame->last_stop, frame->place.offset + 1};
    if (goes_by_lines(step, frame)) {
        Stretch stretch = place_stretch(frame->place);
        range = (IlRange){MINIMUM(range.start, stretch.range.start),
                          MAXIMUM(range.end, stretch.range.end)};
        if (stretch.line.line)
            step->line = stretch.line;
    }
    step_cancel(session);
    step->handle =
        clr_stepper_create(frame->handle, step->kind, range, step->user_code_only, error);
    return step->handle != NULL;
}

bool step_begin(Session *session, StepKind kind, Error *error)
{
    if (!session_selected_frame(session, error))
        return false;
    size_t number = kind == STEP_OUT ? session->selected_frame : 0;
    if (kind == STEP_OUT && !session_frame(session, number + 1))
        return FAIL(error, "the outermost frame has no caller to return to");
    const Frame *frame = session_frame(session, number);

    /* Whoever sets a breakpoint in other people's code wants to step there. Whoever was merely
     * interrupted in it wants to get back to their own. */
    bool came_on_purpose =
        session->stop.reason == STOP_BREAKPOINT || session->stop.reason == STOP_STEP;
    session->step = (Step){
        .kind = kind,
        .user_code_only = frame->place.module->is_user_code || !came_on_purpose,
        .by_instruction = came_on_purpose && !place_has_points(frame->place),
    };
    return launch(session, frame, error);
}

/* A method without lines in a module that has them is the compiler's, and is passed through,
 * unless the user has stopped in it: then it may be one that they added to the text. */
static bool is_place_to_stop(const Step *step, const Frame *frame)
{
    if (!goes_by_lines(step, frame))
        return true;
    if (step->kind == STEP_OUT)
        return place_line(frame->place).line != 0;
    Stretch stretch = place_stretch(frame->place);
    bool starts_statement =
        stretch.line.line && frame->is_at_stop && frame->place.offset == stretch.range.start;
    return starts_statement &&
           (stretch.line.line != step->line.line || stretch.line.document != step->line.document);
}

bool step_is_over(Session *session, bool changed_frame)
{
    Step *step = &session->step;
    if (changed_frame) {
        step->left_frame = true;
        step->by_instruction = false;
        step->line = (SourceLine){0};
    }
    const Frame *frame = session_frame(session, 0);
    if (!frame || is_place_to_stop(step, frame))
        return true;
    step->user_code_only |= frame->place.module->is_user_code;
    Error error;
    if (launch(session, frame, &error))
        return false;
    notice(&session->listener.notices, "%s", error.message);
    return true;
}

void step_cancel(Session *session)
{
    clr_stepper_destroy(session->step.handle);
    session->step.handle = NULL;
}
