#include "debug/stepping/awaits.h"

#include "debug/session/session_private.h"
#include "debug/tasks/async_method.h"
#include "debug/tasks/receiver.h"
#include "debug/values/access.h"
#include "debug/values/snapshot.h"

enum {
    MOST_RECEIVERS = 1000,
    FRAMES_TO_KICKOFF = 4, /* At most, through the builders' Start methods. */
};

void awaits_deinit(Awaits *awaits)
{
    VECTOR_EACH (point, &awaits->points)
        target_breakpoint_destroy(point->yield);
    vector_deinit(&awaits->points);
    target_breakpoint_destroy(awaits->resume);
    target_breakpoint_destroy(awaits->completion);
    VECTOR_EACH (ending, &awaits->endings)
        target_breakpoint_destroy(*ending);
    vector_deinit(&awaits->endings);
    target_breakpoint_destroy(awaits->receiver_resume);
    target_kept_destroy(awaits->receiver_task);
    target_kept_destroy(awaits->task);
    *awaits = (Awaits){0};
}

bool awaits_are_in(const Awaits *awaits, const Frame *frame)
{
    return place_same_method(awaits->method, frame->place) &&
           awaits->frame_address == frame->address;
}

static Value builder_of(Session *session, const Frame *frame)
{
    Value machine = frame_state_machine(session, frame);
    return state_machine_builder(session, &machine);
}

/* A builder makes its task when the method first yields, or when a debugger asks. */
static Value task_of(Session *session, const Frame *frame)
{
    Value builder = builder_of(session, frame);
    Value task = value_field(session, &builder, "m_task");
    Context context = context_of_frame(session, frame);
    Error ignored;
    if (task.kind != VALUE_OBJECT &&
        !value_get_member(&context, &builder, SPAN("ObjectIdForDebugger"), &task, &ignored))
        return (Value){0};
    return task;
}

static Value kept_task(const Awaits *awaits, Session *session)
{
    return awaits->task ? value_of_kept(session, awaits->task) : (Value){0};
}

/* Without a task, as with a custom async method builder, any invocation matches. */
static bool is_our_task(const Awaits *awaits, Session *session, Value task)
{
    return !awaits->task || target_value_address(task.handle) ==
                                target_value_address(kept_task(awaits, session).handle);
}

/* Nobody waits for the task of an `async void` method or of an async iterator. */
static bool gives_its_task(Session *session, const Frame *frame)
{
    const Type *builder = builder_of(session, frame).type;
    const char *const names[] = {"AsyncTaskMethodBuilder", "AsyncTaskMethodBuilder`1",
                                 "AsyncValueTaskMethodBuilder", "AsyncValueTaskMethodBuilder`1"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (type_is(builder, "System.Runtime.CompilerServices", names[i]))
            return true;
    return false;
}

static void watch_completion(Awaits *awaits, Session *session)
{
    Value task = kept_task(awaits, session);
    Value flags = value_field(session, &task, "m_stateFlags");
    Member notify;
    Error ignored;
    if (awaits->completion || !value_is(&flags, ELEMENT_I4) ||
        !member_find(session, task.type, MEMBER_METHOD, SPAN("NotifyDebuggerOfWaitCompletion"),
                     &notify))
        return;
    flags.bits |= TASK_NOTIFIES_DEBUGGER;
    if (value_write_scalar(flags.variable, &flags, &ignored))
        awaits->completion = place_break((Place){notify.module, notify.row, 0});
}

static void watch_endings(Awaits *awaits)
{
    CLEANUP(vector_deinit) IlRanges endings = {0};
    if (!awaits->endings.count)
        place_list_endings(awaits->method, &endings);
    VECTOR_EACH (ending, &endings)
        VECTOR_PUSH(&awaits->endings, place_break((Place){awaits->method.module,
                                                          awaits->method.method, ending->start}));
}

static bool was_resumed(Session *session, const Frame *frame)
{
    Place kickoff = {frame->place.module, place_kickoff_method(frame->place), 0};
    for (size_t i = 1; i <= FRAMES_TO_KICKOFF; i++) {
        const Frame *caller = session_thread_frame(session, frame->thread, frame->number + i);
        if (caller && place_same_method(caller->place, kickoff))
            return false;
    }
    return true;
}

void awaits_watch(Awaits *awaits, Session *session, const Frame *frame)
{
    Place method = frame->place;
    CLEANUP(vector_deinit) AwaitOffsetList offsets = {0};
    if (awaits_are_in(awaits, frame) || !place_list_awaits(method, &offsets))
        return;
    awaits_deinit(awaits);
    *awaits = (Awaits){.method = method, .frame_address = frame->address};
    VECTOR_EACH (each, &offsets)
        VECTOR_PUSH(&awaits->points,
                    (AwaitPoint){place_break((Place){method.module, method.method, each->yield}),
                                 {method.module, method.method, each->resume}});
    if (!was_resumed(session, frame))
        return;
    watch_endings(awaits);
    if (gives_its_task(session, frame)) {
        awaits->task = target_kept_create(task_of(session, frame).handle);
        watch_completion(awaits, session);
    }
}

static bool watch_receiver(Awaits *awaits, Session *session, Receiver receiver)
{
    if (!place_find_resumption(&receiver.place))
        return false;
    target_kept_destroy(awaits->receiver_task);
    target_breakpoint_destroy(awaits->receiver_resume);
    awaits->receiver_task =
        target_kept_create(state_machine_task(session, &receiver.state_machine).handle);
    awaits->receiver_resume = place_break(receiver.place);
    return awaits->receiver_resume;
}

/* Passes over the methods that the step would not stop in. */
static void watch_first_receiver(Awaits *awaits, Session *session, Receiver receiver)
{
    for (unsigned left = MOST_RECEIVERS; left && receiver.place.module; left--) {
        if ((receiver.place.module->is_user_code || !session->step.user_code_only) &&
            watch_receiver(awaits, session, receiver))
            return;
        receiver = receiver_of_method(session, &receiver.state_machine);
    }
}

void awaits_watch_task(Awaits *awaits, Session *session, const Frame *frame)
{
    Value task = frame_current_task(session, frame);
    if (!awaits->receiver_resume)
        watch_first_receiver(awaits, session, receiver_of_task(session, &task));
}

bool awaits_watch_suspended(Awaits *awaits, Session *session, const Frame *frame)
{
    watch_first_receiver(awaits, session,
                         (Receiver){frame_state_machine(session, frame), frame->place, false});
    return awaits->receiver_resume;
}

static AwaitNews on_yield(Awaits *awaits, Session *session, const Frame *frame, Place resume)
{
    if (!awaits->task)
        awaits->task = target_kept_create(task_of(session, frame).handle);
    if (gives_its_task(session, frame))
        watch_completion(awaits, session);
    watch_endings(awaits);
    if (session->step.kind != STEP_OUT || !awaits->completion)
        awaits->resume = place_break(resume);
    awaits->frame_address = 0;
    return AWAIT_SUSPENDS;
}

static AwaitNews on_resume(Awaits *awaits, Session *session, const Frame *frame)
{
    if (!is_our_task(awaits, session, task_of(session, frame)))
        return AWAIT_NOTHING;
    target_breakpoint_destroy(awaits->resume);
    awaits->resume = NULL;
    awaits->frame_address = frame->address;
    return AWAIT_RESUMED;
}

static void note_result(const Awaits *awaits, Session *session)
{
    Value task = kept_task(awaits, session), result = value_field(session, &task, "m_result");
    if (!(task_flags(session, &task) & TASK_RAN_TO_COMPLETION) ||
        type_is(result.type, "System.Threading.Tasks", "VoidTaskResult"))
        return;
    CLEANUP(buffer_deinit) Buffer name = {0};
    place_name_method(&name, awaits->method);
    returns_add(&session->step.returns, buffer_span(&name),
                snapshot_of_variable(session, result.variable, value_static_type(&result)));
}

/* The task of WhenAll takes over the request to notify from the tasks that it is given. */
static AwaitNews on_completion(Awaits *awaits, Session *session, const Frame *frame)
{
    Value task = value_read(session, target_frame_argument(frame->handle, 0), NULL);
    Value ours = kept_task(awaits, session);
    bool is_all =
        type_is(task.type, "", "WhenAllPromise") || type_is(task.type, "", "WhenAllPromise`1");
    if (awaits->receiver_resume || !(is_our_task(awaits, session, task) ||
                                     (is_all && task_flags(session, &ours) & TASK_COMPLETED)))
        return AWAIT_NOTHING;
    note_result(awaits, session);
    awaits_deinit(awaits);
    return AWAIT_COMPLETED;
}

/* The step waits for the receiver from here on, since this thread's stack leads elsewhere. */
static AwaitNews on_ending(Awaits *awaits, Session *session, const Frame *frame)
{
    Value machine = frame_state_machine(session, frame);
    if (awaits->task ? !is_our_task(awaits, session, state_machine_task(session, &machine))
                     : !awaits_are_in(awaits, frame))
        return AWAIT_NOTHING;
    watch_first_receiver(awaits, session, receiver_of_method(session, &machine));
    return awaits->receiver_resume ? AWAIT_SUSPENDS : AWAIT_NOTHING;
}

static AwaitNews on_receiver(Awaits *awaits, Session *session, const Frame *frame)
{
    Value machine = frame_state_machine(session, frame);
    Value task = state_machine_task(session, &machine);
    if (awaits->receiver_task) {
        Value wanted = value_of_kept(session, awaits->receiver_task);
        if (value_address(&task) != value_address(&wanted))
            return AWAIT_NOTHING;
    }
    note_result(awaits, session);
    awaits_deinit(awaits);
    return AWAIT_RECEIVED;
}

AwaitNews awaits_on_breakpoint(Awaits *awaits, Session *session, const TargetBreakpoint *handle)
{
    const Frame *frame =
        awaits->method.module || awaits->receiver_resume ? session_frame(session, 0) : NULL;
    if (!frame)
        return AWAIT_NOTHING;
    if (handle == awaits->resume)
        return on_resume(awaits, session, frame);
    if (handle == awaits->completion)
        return on_completion(awaits, session, frame);
    if (handle == awaits->receiver_resume)
        return on_receiver(awaits, session, frame);
    VECTOR_EACH (ending, &awaits->endings)
        if (handle == *ending)
            return on_ending(awaits, session, frame);
    VECTOR_EACH (point, &awaits->points)
        if (handle == point->yield && awaits_are_in(awaits, frame))
            return on_yield(awaits, session, frame, point->resume);
    return AWAIT_NOTHING;
}
