#include "debug/tasks/pending.h"

#include "debug/modules/user_code.h"
#include "debug/session/backtrace.h"
#include "debug/session/session_private.h"
#include "debug/tasks/async_method.h"
#include "debug/values/catalog.h"
#include "debug/values/instances.h"
#include "debug/values/member.h"
#include "debug/values/method_text.h"
#include "debug/values/type_text.h"

typedef struct PendingMethod {
    Receiver is; /* Its place is its start, if it is running. */
    bool is_running;
    Buffer inner_numbers; /* Of the listed methods that it waits for. */
} PendingMethod;

typedef struct Census {
    Session *session;
    bool lists_all;
    VECTOR(PendingMethod) listed;
    size_t unlisted_count;
} Census;

static void census_deinit(Census *census)
{
    VECTOR_EACH (method, &census->listed)
        buffer_deinit(&method->inner_numbers);
    vector_deinit(&census->listed);
}

static bool is_box(Session *session, const Type *type)
{
    return type_find_base(session, type, "", "AsyncStateMachineBox`1") ||
           type_find_base(session, type, "", "StateMachineBox`1");
}

/* A finished method's box has a zeroed state machine, which then has no task. */
static void count_box(void *context, const Value *box)
{
    Census *census = context;
    Session *session = census->session;
    Value machine = task_state_machine(session, box);
    int32_t state = state_machine_state(session, &machine);
    if (state < STATE_RUNNING || task_flags(session, box) & TASK_COMPLETED ||
        state_machine_task(session, &machine).kind != VALUE_OBJECT)
        return;
    PendingMethod method = {.is = {machine, state_machine_method(session, &machine), false}};
    if (!method.is.place.module)
        return;
    method.is_running = !place_find_await(&method.is.place, state);
    if (census->lists_all || place_is_user_code(session, method.is.place))
        VECTOR_PUSH(&census->listed, method);
    else
        census->unlisted_count++;
}

/* Tells each method which others it waits for, perhaps through methods that are not listed. */
static void link_methods(Census *census)
{
    Session *session = census->session;
    CLEANUP(map_deinit) Map by_address = {0};
    VECTOR_EACH (method, &census->listed) {
        uint64_t address = value_address(&method->is.state_machine);
        map_insert(&by_address, MAP_KEY(address))->pointer = method;
    }
    for (size_t i = 0; i < census->listed.count; i++) {
        Receiver receiver = census->listed.items[i].is;
        PendingMethod *outer = NULL;
        for (size_t left = census->unlisted_count + 1; left && !outer && receiver.place.module;
             left--) {
            receiver = receiver_of_method(session, &receiver.state_machine);
            uint64_t address = value_address(&receiver.state_machine);
            outer = map_get_pointer(&by_address, MAP_KEY(address));
        }
        if (outer)
            buffer_format(&outer->inner_numbers, "%s%zu", outer->inner_numbers.size ? ", " : "",
                          i + 1);
    }
}

/* The task or the ValueTask's source in the one awaiter that is in use; the others are zeroed. */
static Value awaited_object(Session *session, const Value *machine)
{
    CLEANUP(vector_deinit) Members fields = {0};
    members_declared(session, machine->type, MEMBER_FIELD, (Span){0}, &fields);
    VECTOR_EACH (field, &fields) {
        if (!span_starts_with(field->name, SPAN("<>u__")) &&
            !span_starts_with(field->name, SPAN("$A")) &&
            !span_starts_with(field->name, SPAN("awaiter")))
            continue;
        Value awaiter = value_of_field(session, machine, field);
        Value value_task = value_field(session, &awaiter, "_value");
        Value object = value_task.kind ? value_field(session, &value_task, "_obj")
                                       : value_field(session, &awaiter, "m_task");
        if (object.kind == VALUE_OBJECT)
            return object;
    }
    return (Value){0};
}

/* The framework's tasks, by the call that makes each. */
static const char *maker_of(Session *session, const Value *task)
{
    static const struct {
        const char *type, *maker;
    } makers[] = {
        {"DelayPromise", "Task.Delay"},
        {"WhenAllPromise", "Task.WhenAll"},
        {"WhenAllPromise`1", "Task.WhenAll"},
        {"TwoTaskWhenAnyPromise`1", "Task.WhenAny"},
        {"CompleteOnInvokePromise`1", "Task.WhenAny"},
        {"CancellationPromise`1", "Task.WaitAsync"},
        {"TaskNode", "SemaphoreSlim.WaitAsync"},
    };
    for (size_t i = 0; i < COUNT_OF(makers); i++)
        if (type_find_base(session, task->type, "", makers[i].type))
            return makers[i].maker;
    const char *space = "System.Threading.Tasks";
    if (type_is(task->type, space, "UnwrapPromise`1"))
        return "Task.Run";
    if (!type_is(task->type, space, "Task") && !type_is(task->type, space, "Task`1"))
        return type_text(&session->arena, task->type);
    return value_field(session, task, "m_action").kind == VALUE_OBJECT ? "Task.Run"
                                                                       : "a TaskCompletionSource";
}

/* An async iterator is the source of its own ValueTasks. */
static void spell_awaited(Buffer *line, Session *session, const Value *machine)
{
    Value awaited = awaited_object(session, machine), inner = task_state_machine(session, &awaited);
    Place method = state_machine_method(session, inner.kind ? &inner : &awaited);
    buffer_text(line, ", waiting for ");
    if (method.module && place_is_move_next(method))
        place_name_method(line, method);
    else
        buffer_text(line, awaited.kind ? maker_of(session, &awaited) : "its turn, or an awaiter");
}

static void spell_method(Buffer *line, Session *session, const PendingMethod *method)
{
    const Frame *frame = frame_of_receiver(session, session->selected_thread, &method->is);
    frame_spell_call(line, session, frame);
    if (method->is_running) {
        buffer_text(line, ", running");
        return;
    }
    place_spell_line(line, frame->place);
    spell_awaited(line, session, &method->is.state_machine);
    if (method->inner_numbers.size)
        buffer_format(line, " (%.*s)", SPAN_ARGS(buffer_span(&method->inner_numbers)));
}

bool session_report_tasks(Session *session, Span subject, Buffer *lines, Error *error)
{
    if (subject.size && !span_is(subject, "-all"))
        return FAIL(error, "expected nothing, or -all");
    CLEANUP(census_deinit)
    Census census = {session, .lists_all = subject.size || !session->settings.just_my_code};
    if (!session_require_stop(session, error) ||
        !session_visit_instances(session, is_box, count_box, &census, error))
        return false;
    link_methods(&census);
    for (size_t i = 0; i < census.listed.count; i++) {
        buffer_format(lines, "%-3zu ", i + 1);
        spell_method(lines, session, &census.listed.items[i]);
        buffer_char(lines, '\n');
    }
    if (census.unlisted_count)
        buffer_format(lines, "(%zu more in other code; 'info tasks -all' lists them.)\n",
                      census.unlisted_count);
    else if (!census.listed.count)
        buffer_text(lines, "No async method is pending.\n");
    return true;
}
