#include "debug/stepping/awaits.h"

#include "debug/session/session_private.h"
#include "debug/values/access.h"

enum {
    FRAMES_TO_KICKOFF = 4 /* At most, through the builders' Start methods. */
};

/* Among a task's m_stateFlags. */
enum {
    TASK_RAN_TO_COMPLETION = 0x1000000,
    TASK_NOTIFIES_DEBUGGER = 0x10000000,
};

void awaits_deinit(Awaits *awaits)
{
    VECTOR_EACH (point, &awaits->points)
        target_breakpoint_destroy(point->yield);
    vector_deinit(&awaits->points);
    target_breakpoint_destroy(awaits->resume);
    target_breakpoint_destroy(awaits->completion);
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
    Value machine = value_read(session, target_frame_argument(frame->handle, 0), NULL);
    Value builder = value_field(session, &machine, "<>t__builder");
    return builder.kind ? builder : value_field(session, &machine, "$Builder");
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

/* The PDB's async stepping record: the catch handler's offset plus one, or zero; then for each
 * await two offsets and a method. */
static Span stepping_record(Place place)
{
    return pdb_record(&place.module->pdb, token_make(TABLE_METHOD, place.method),
                      GUID_ASYNC_STEPPING);
}

bool place_is_in_fatal_handler(Place place)
{
    Cursor record = cursor_over(stepping_record(place));
    uint32_t handler = cursor_u32(&record) - 1;
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    if (place_body(place, &body, &ignored))
        VECTOR_EACH (clause, &body.clauses)
            if (handler >= clause->handler_start && handler < clause->handler_end)
                return place.offset >= clause->handler_start && place.offset < clause->handler_end;
    return false;
}

void awaits_watch(Awaits *awaits, Session *session, const Frame *frame)
{
    Place method = frame->place;
    Span record = stepping_record(method);
    if (!record.size || awaits_are_in(awaits, frame))
        return;
    awaits_deinit(awaits);
    *awaits = (Awaits){.method = method, .frame_address = frame->address};
    for (Cursor points = cursor_at(record, sizeof(uint32_t)); cursor_remaining(&points);) {
        Place yield = {method.module, method.method, cursor_u32(&points)};
        Place resume = {method.module, method.method, cursor_u32(&points)};
        cursor_compressed(&points);
        VECTOR_PUSH(&awaits->points, (AwaitPoint){place_break(yield), resume});
    }
    if (was_resumed(session, frame) && gives_its_task(session, frame)) {
        awaits->task = target_kept_create(task_of(session, frame).handle);
        watch_completion(awaits, session);
    }
}

static AwaitNews on_yield(Awaits *awaits, Session *session, const Frame *frame, Place resume)
{
    if (!awaits->task)
        awaits->task = target_kept_create(task_of(session, frame).handle);
    if (gives_its_task(session, frame))
        watch_completion(awaits, session);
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

static AwaitNews on_completion(Awaits *awaits, Session *session, const Frame *frame)
{
    Value task = value_read(session, target_frame_argument(frame->handle, 0), NULL);
    if (!is_our_task(awaits, session, task))
        return AWAIT_NOTHING;
    Value result = value_field(session, &task, "m_result");
    CLEANUP(buffer_deinit) Buffer name = {0};
    place_name_method(&name, awaits->method);
    if (!type_is(result.type, "System.Threading.Tasks", "VoidTaskResult") &&
        value_field(session, &task, "m_stateFlags").bits & TASK_RAN_TO_COMPLETION)
        returns_add(&session->step.returns, buffer_span(&name), result.variable);
    awaits_deinit(awaits);
    return AWAIT_COMPLETED;
}

AwaitNews awaits_on_breakpoint(Awaits *awaits, Session *session, const TargetBreakpoint *handle)
{
    const Frame *frame = awaits->method.module ? session_frame(session, 0) : NULL;
    if (!frame)
        return AWAIT_NOTHING;
    if (handle == awaits->resume)
        return on_resume(awaits, session, frame);
    if (handle == awaits->completion)
        return on_completion(awaits, session, frame);
    VECTOR_EACH (point, &awaits->points)
        if (handle == point->yield && awaits_are_in(awaits, frame))
            return on_yield(awaits, session, frame, point->resume);
    return AWAIT_NOTHING;
}
