#include "debug/stepping/stepping.h"

#include "debug/modules/user_code.h"
#include "debug/session/backtrace.h"
#include "debug/session/session_private.h"
#include "debug/stepping/callees.h"
#include "debug/stepping/filter.h"
#include "debug/tasks/async_method.h"
#include "target/native_code.h"

static bool goes_by_lines(const Step *step, const Frame *frame)
{
    return pdb_is_open(&frame->place.module->pdb) && !step->by_instruction &&
           step->unit != STEP_BY_INSTRUCTION;
}

/* The runtime cannot pause a thread that it is stepping. So it is given one statement at a time,
 * and a loop on a single line can still be interrupted. For a loop within one, see loops.h. */
static IlRange range_to_leave(Step *step, const Frame *frame)
{
    IlRange range = {frame->last_stop, frame->place.offset + 1};
    if (!goes_by_lines(step, frame))
        return range;
    SequenceRange sequence = place_sequence_range(frame->place);
    if (sequence.line.line)
        step->line = sequence.line;
    else if (!step->left_frame && !step->line.line)
        step->line = place_line(frame->place);
    return (IlRange){MINIMUM(range.start, sequence.range.start),
                     MAXIMUM(range.end, sequence.range.end)};
}

static void stop_stepper(Step *step)
{
    target_stepper_destroy(step->handle);
    loops_deinit(&step->loops);
    step->handle = NULL;
    step->is_set_aside = false;
}

static bool launch_in_machine_code(Step *step, const Frame *frame, Error *error)
{
    uint32_t offset;
    if (!target_frame_native_offset(frame->handle, &offset))
        return FAIL(error, "cannot find the frame's machine code");
    step->thread = frame->thread;
    step->is_ending = true;
    loops_watch_instruction(&step->loops, frame, offset);
    step->handle =
        target_stepper_create(frame->handle, step->kind, (IlRange){offset, offset + 1},
                              (StepScope){.with_filters = true, .in_machine_code = true}, error);
    return step->handle != NULL;
}

/* Whether the step may return from the outermost frame that it would stop in. */
static bool may_leave_thread(Session *session, const Frame *frame, IlRange range)
{
    if (session->step.kind != STEP_OUT && range.end < place_code_size(frame->place))
        return false;
    while ((frame = session_thread_frame(session, frame->thread, frame->number + 1)))
        if (!step_skips_module(session, frame->place.module) && !place_is_kickoff(frame->place))
            return false;
    return true;
}

/* The runtime can pass over other people's code by itself, if all that the step would stop in is
 * marked as user code. Otherwise the step has to return from it. */
static bool can_runtime_filter(const Session *session, const Frame *frame)
{
    const Step *step = &session->step;
    return !session->lacks_user_marks &&
           (step->user_code_only || (step_skips_module(session, frame->place.module) &&
                                     step->origin_place.module->is_marked_for_steps));
}

static void watch_range(Session *session, const Frame *frame, IlRange range)
{
    Step *step = &session->step;
    if (!step->left_frame && step->unit != STEP_BY_INSTRUCTION) {
        returns_watch(&step->returns, session, frame, range);
        continuations_watch(&step->continuations, frame, range);
    }
    if (step->kind == STEP_OVER && !step->left_frame)
        shortcut_watch_calls(&step->shortcut, frame, range);
    loops_watch(&step->loops, session, frame, range);
    if (step->kind == STEP_INTO && !goes_by_lines(step, frame))
        callee_prepare(session, frame);
}

/* The runtime does not know a DynamicMethod's frame, but passes it on the way out of its callee. */
static const Frame *frame_for_stepper(Session *session, const Frame *frame)
{
    while (frame->number && frame->place.module->is_dynamic_method)
        frame = session_thread_frame(session, frame->thread, frame->number - 1);
    return frame;
}

static bool launch(Session *session, const Frame *frame, Error *error)
{
    Step *step = &session->step;
    stop_stepper(step);
    step->thread = frame->thread;
    step->frame = frame->address;
    bool leaves_call = step_leaves_call(session, frame);
    IlRange range = range_to_leave(step, frame);
    if (!step->left_frame) {
        step->origin = frame->address;
        step->origin_place = frame->place;
    }
    if (step->unit != STEP_BY_INSTRUCTION && !leaves_call) {
        awaits_watch(&step->awaits, session, frame);
        if (!step->awaits.endings.count && may_leave_thread(session, frame, range))
            awaits_watch_task(&step->awaits, session, frame);
    }
    if (step->kind == STEP_OUT && step->awaits.completion && awaits_are_in(&step->awaits, frame))
        return true;
    bool runtime_filters = can_runtime_filter(session, frame);
    bool returns = leaves_call || frame->place.module->is_dynamic_method ||
                   step->shortcut.exits.count ||
                   (!runtime_filters && step_skips_module(session, frame->place.module));
    StepKind kind = returns ? STEP_OUT : step->kind;
    if (kind != STEP_OUT)
        watch_range(session, frame, range);
    step->handle = target_stepper_create(
        frame_for_stepper(session, frame)->handle, kind, range,
        (StepScope){runtime_filters, .with_filters = !goes_by_lines(step, frame)}, error);
    return step->handle != NULL;
}

/* A suspended method has no frame to step in. It has returned once the next has resumed. */
static bool begin_leaving_suspended(Session *session, const Frame *frame, Error *error)
{
    const Frame *caller = backtrace_frame(session, frame->thread, frame->number + 1);
    step_deinit(&session->step);
    session->step = (Step){.kind = STEP_OUT, .user_code_only = session->settings.just_my_code};
    return (caller && awaits_watch_suspended(&session->step.awaits, session, caller)) ||
           FAIL(error, "no method that has source lines awaits that frame");
}

bool step_begin(Session *session, StepOrder order, Error *error)
{
    StepKind kind = order.kind;
    StepUnit unit = order.unit;
    if (!session_require_frame(session, error))
        return false;
    if (session->abandoned.thread)
        return FAIL(error, "cannot step while the thread is in a call that could not be ended");
    if (session_thread_is_frozen(session, session->selected_thread))
        return FAIL(error, "the thread is frozen; 'thaw' lets it run");
    if (kind == STEP_OUT && session_selected_frame(session)->is_suspended)
        return begin_leaving_suspended(session, session_selected_frame(session), error);
    size_t number = kind == STEP_OUT ? session->selected_frame : 0;
    const Frame *frame = session_frame(session, number), *caller = NULL;
    if (kind == STEP_OUT && !(caller = session_frame(session, number + 1)) && unit == STEP_BY_LINE)
        return FAIL(error, "the outermost frame has no caller to return to");

    /* Whoever sets a breakpoint in other people's code wants to step there. Whoever was merely
     * interrupted in it wants to get back to their own. */
    bool came_on_purpose = stop_was_sought(&session->stop) && frame->thread == session->stop.thread;
    step_deinit(&session->step);
    session->step = (Step){
        .kind = kind,
        .unit = unit,
        .user_code_only = session->settings.just_my_code &&
                          (frame->place.module->is_user_code || !came_on_purpose),
        .needs_source = unit <= STEP_BY_STATEMENT && place_has_high_level_source(frame->place),
        .chosen_call = order.call,
        .caller = caller ? caller->address : 0,
        .call = caller ? caller->place : (Place){0},
        .by_instruction = came_on_purpose && !place_has_points(frame->place),
    };
    if (caller)
        returns_watch_callee(&session->step.returns, session, frame, caller);
    if (unit == STEP_BY_MACHINE_INSTRUCTION ? launch_in_machine_code(&session->step, frame, error)
                                            : launch(session, frame, error))
        return true;
    step_cancel(&session->step);
    return false;
}

/* In a module with line information, a method without any is compiler-generated, and steps pass
 * through it. The exception is a method in which the user has stopped, which they may have added to
 * the IL text. */
static bool is_place_to_stop(Session *session, const Frame *frame)
{
    const Step *step = &session->step;
    /* The runtime also ends a step out at each handler of the frame that is to be left. */
    if (step_passes_through(session, frame) ||
        (step->kind == STEP_OUT && step_origin_frame(session, frame) == frame))
        return false;
    if (!goes_by_lines(step, frame))
        return frame->is_at_stop || step->kind == STEP_OUT ||
               (!frame->is_exact && step->unit != STEP_BY_INSTRUCTION);
    if (step->kind == STEP_OUT)
        return place_line(frame->place).line != 0;
    SequenceRange sequence = place_sequence_range(frame->place);
    if (!sequence.line.line)
        return false;
    bool starts_statement = frame->is_at_stop && frame->place.offset == sequence.range.start;
    if (step->unit == STEP_BY_STATEMENT)
        return starts_statement || (step->has_returned && !step->line.line);
    /* After a return, the caller's next statement may be on the line of its call. */
    bool follows_call = step->has_returned && sequence.line.column > step->line.column;
    return starts_statement && (follows_call || sequence.line.line != step->line.line ||
                                sequence.line.document != step->line.document);
}

/* A return lands before the result is on the evaluation stack, so the step goes on to the next
 * instruction, unless that would needlessly show another statement. Returns whether it goes on. */
static bool finish_call(Step *step, const Frame *frame)
{
    const TypedInstruction *next =
        frame->is_after_call ? frame_next_step(frame, frame->place.offset) : NULL;
    if (!next || (!next->before && place_has_high_level_source(frame->place) &&
                  next->instruction.offset >= place_sequence_range(frame->place).range.end))
        return false;
    Error ignored;
    IlRange call = {frame->place.offset, next->instruction.offset};
    step->handle = target_stepper_create(frame->handle, STEP_OVER, call, (StepScope){0}, &ignored);
    return step->is_ending = step->handle;
}

/* Starts the next runtime step if one is needed. Returns whether the user's step ends here. */
static bool go_on(Session *session, bool may_stop)
{
    Step *step = &session->step;
    const Frame *frame = session_frame(session, 0);
    if (!frame || step->is_ending)
        return true;
    if (may_stop && is_place_to_stop(session, frame))
        return !finish_call(step, frame);
    step->user_code_only |= session->settings.just_my_code && frame->place.module->is_user_code;
    Error error;
    if (launch(session, frame, &error))
        return false;
    notice(&session->listener.notices, "%s", error.message);
    return true;
}

/* Once the thread has gone round within its line often enough, it runs to the other lines. */
static bool takes_shortcut(Session *session)
{
    Step *step = &session->step;
    if (step->left_frame || step->is_ending || step->kind == STEP_OUT ||
        !shortcut_count_round(&step->shortcut))
        return false;
    const Frame *frame = session_frame(session, 0);
    if (!frame || frame->address != step->origin || !goes_by_lines(step, frame) ||
        !shortcut_watch_exits(&step->shortcut, frame, step->kind, step->unit == STEP_BY_LINE))
        return false;
    returns_stop_watching(&step->returns);
    return true;
}

/* The frames are read again, since one that has been returned to is shown at its call. */
static void leave_frame(Session *session)
{
    Step *step = &session->step;
    session_forget_frames(session);
    shortcut_deinit(&step->shortcut);
    step->left_frame = true;
    step->by_instruction = false;
    step->line = (SourceLine){0};
}

/* Asynchronous code returns to whatever ran it last, and that is not where the user's code goes on.
 */
static bool goes_on_elsewhere(Session *session, const Frame *frame)
{
    const Step *step = &session->step;
    return frame && ((step->awaits.receiver_resume && !step_origin_frame(session, frame)) ||
                     (step->awaits.completion && frame->address > step->awaits.frame_address) ||
                     (continuations_are_pending(&step->continuations) &&
                      frame->address > step->continuations.frame_address));
}

static bool enters_by_instruction(Session *session)
{
    const Step *step = &session->step;
    const Frame *callee = session_frame(session, 0), *caller = session_frame(session, 1);
    return caller && step->kind == STEP_INTO && !step->left_frame &&
           caller->address == step->origin &&
           (step->unit == STEP_BY_INSTRUCTION || !pdb_is_open(&callee->place.module->pdb)) &&
           !step_passes_through(session, callee);
}

static bool on_stepper_done(Session *session, const TargetEvent *event)
{
    Step *step = &session->step;
    stop_stepper(step);
    if (!event->changed_frame) {
        const Frame *frame = session_frame(session, 0);
        if (frame && !is_place_to_stop(session, frame))
            takes_shortcut(session);
        return go_on(session, true);
    }
    if (!step->is_ending && enters_by_instruction(session) &&
        callee_retry(session, session_frame(session, 0), session_frame(session, 1)))
        return go_on(session, false);
    leave_frame(session);
    const Frame *frame = session_frame(session, 0);
    step->has_returned |= frame && frame->address > step->origin;
    if (frame && !step->has_returned && frame->address == step->origin && frame->last_stop &&
        place_same_method(frame->place, step->origin_place)) {
        /* The step has only passed through a method that the statement called. */
        step->left_frame = false;
        step->line = place_line(step->origin_place);
        session_forget_frames(session);
    }
    return !goes_on_elsewhere(session, session_frame(session, 0)) && go_on(session, true);
}

static bool on_continuation(Session *session)
{
    step_cancel(&session->step);
    leave_frame(session);
    return go_on(session, true);
}

static bool on_await(Session *session, AwaitNews news)
{
    Step *step = &session->step;
    stop_stepper(step);
    returns_stop_watching(&step->returns);
    shortcut_deinit(&step->shortcut);
    if (news == AWAIT_SUSPENDS)
        return false;
    if (news == AWAIT_RECEIVED) {
        leave_frame(session);
        return true;
    }
    if (news == AWAIT_COMPLETED) {
        leave_frame(session);
        step->kind = STEP_OUT;
        step->user_code_only = true;
    }
    return go_on(session, false);
}

/* Whether the breakpoint is one of the step's own that its frame has hit at another statement. */
static bool has_reached_exit(Session *session, const TargetBreakpoint *handle)
{
    Step *step = &session->step;
    if (session->selected_thread != step->thread)
        return false;
    if (loops_have(&step->loops, handle) && takes_shortcut(session))
        return go_on(session, false);
    const Frame *frame =
        shortcut_is_exit(&step->shortcut, handle) ? session_frame(session, 0) : NULL;
    return frame && frame->address == step->origin;
}

bool step_is_over(Session *session, const TargetEvent *events, size_t count)
{
    Step *step = &session->step;
    const TargetEvent *done = NULL;
    AwaitNews news = AWAIT_NOTHING;
    for (const TargetEvent *event = events; event < events + count; event++) {
        if (event->kind == TARGET_EVENT_STEP_DONE && event->stepper == step->handle)
            done = event;
        if (event->kind != TARGET_EVENT_BREAKPOINT)
            continue;
        if (returns_on_breakpoint(&step->returns, session, event->breakpoint) && step->handle)
            return on_stepper_done(session, &(TargetEvent){.changed_frame = true});
        shortcut_on_breakpoint(&step->shortcut, session, event->breakpoint);
        if (has_reached_exit(session, event->breakpoint))
            return true;
        if (continuations_on_breakpoint(&step->continuations, session, event->breakpoint))
            return on_continuation(session);
        if (!news)
            news = awaits_on_breakpoint(&step->awaits, session, event->breakpoint);
    }
    return news ? on_await(session, news)
                : done && done->stepper == step->handle && on_stepper_done(session, done);
}

void step_set_aside(Session *session)
{
    Step *step = &session->step;
    if (!step->handle || step->is_ending || step->thread != session->selected_thread)
        return;
    const Frame *frame = session_frame(session, 0);
    if (frame && frame->address == step->frame) {
        stop_stepper(step);
        step->is_set_aside = true;
    }
}

void step_take_up(Session *session)
{
    if (session->step.is_set_aside && !session->has_exited)
        go_on(session, false);
}

void step_cancel(Step *step)
{
    stop_stepper(step);
    awaits_deinit(&step->awaits);
    continuations_deinit(&step->continuations);
    shortcut_deinit(&step->shortcut);
    returns_stop_watching(&step->returns);
}

void step_deinit(Step *step)
{
    step_cancel(step);
    returns_deinit(&step->returns);
    *step = (Step){0};
}

void step_leave_module(Step *step, const DebugModule *module)
{
    if (step->awaits.method.module == module)
        awaits_deinit(&step->awaits);
    if (step->shortcut.method.module == module)
        shortcut_deinit(&step->shortcut);
    if (step->continuations.all.count && step->continuations.all.items[0].body.module == module)
        continuations_deinit(&step->continuations);
    returns_deinit(&step->returns);
}
