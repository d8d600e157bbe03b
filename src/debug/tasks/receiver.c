#include "debug/tasks/receiver.h"

#include "debug/session/session_private.h"
#include "debug/tasks/async_method.h"
#include "debug/values/catalog.h"
#include "debug/values/items.h"
#include "debug/values/member.h"

enum {
    MOST_LINKS = 256 /* Between one method and the next. Continuations can form a cycle. */
};

/* The first of these fields that the object has. The list ends with null. */
static Value any_field(Session *session, const Value *object, const char *const *names)
{
    Value field = {0};
    while (*names && !field.kind)
        field = value_field(session, object, *names++);
    return field;
}

#define ANY_FIELD(session, object, ...) \
    any_field(session, object, (const char *const[]){__VA_ARGS__, NULL})

Value frame_state_machine(Session *session, const Frame *frame)
{
    return place_is_move_next(frame->place)
               ? value_read(session, target_frame_argument(frame->handle, 0), NULL)
               : (Value){0};
}

Value frame_current_task(Session *session, const Frame *frame)
{
    const Type *task = type_core(session, "System.Threading.Tasks", "Task");
    Member field;
    if (!member_find(session, task, MEMBER_FIELD, SPAN("t_currentTask"), &field))
        return (Value){0};
    return value_read(session,
                      target_static_field(session->target, type_to_runtime(session, task),
                                          member_token(&field), frame->handle),
                      NULL);
}

Value state_machine_builder(Session *session, const Value *state_machine)
{
    Value builder = ANY_FIELD(session, state_machine, "<>t__builder", "$Builder");
    if (builder.kind)
        return builder;
    Value data = value_field(session, state_machine, "Data");
    return value_field(session, &data, "MethodBuilder");
}

/* The builder of an `async void` method wraps another. */
Value state_machine_task(Session *session, const Value *state_machine)
{
    Value builder = state_machine_builder(session, state_machine);
    Value inner = value_field(session, &builder, "_builder");
    return value_field(session, inner.kind ? &inner : &builder, "m_task");
}

Value task_state_machine(Session *session, const Value *task)
{
    return value_field(session, task, "StateMachine");
}

int32_t state_machine_state(Session *session, const Value *state_machine)
{
    CLEANUP(vector_deinit) Members fields = {0};
    if (state_machine->kind == VALUE_OBJECT)
        members_declared(session, state_machine->type, MEMBER_FIELD, (Span){0}, &fields);
    VECTOR_EACH (field, &fields)
        if (field_holds_state(field->name))
            return (int32_t)value_of_field(session, state_machine, field).bits;
    return STATE_FINISHED;
}

Place state_machine_method(Session *session, const Value *state_machine)
{
    Definition type = type_definition(session, state_machine->type);
    return move_next_of(type.module, type.row);
}

uint32_t task_flags(Session *session, const Value *task)
{
    return (uint32_t)value_field(session, task, "m_stateFlags").bits;
}

/* A value remembers the path to itself, so a fresh one keeps a long chain from growing that. */
static Receiver suspended_in(Session *session, const Value *box)
{
    Value fresh = value_read(session, target_object_at(session->target, value_address(box)), NULL);
    Receiver receiver = {.state_machine = task_state_machine(session, &fresh)};
    Place place = state_machine_method(session, &receiver.state_machine);
    if (place.module &&
        place_find_await(&place, state_machine_state(session, &receiver.state_machine)))
        receiver.place = place;
    return receiver;
}

typedef struct Search {
    Session *session;
    unsigned links;
    bool has_callback;
} Search;

static Receiver follow(Search *search, Value continuation);

static Receiver follow_any(Search *search, const Value *list)
{
    Items items = items_in_fields(search->session, list);
    Receiver found = {0};
    for (uint32_t i = 0; i < MINIMUM(items.count, MOST_LINKS) && !found.place.module; i++)
        found = follow(search, items_at(search->session, &items, i).value);
    return found;
}

/* The source of a ValueTask keeps a delegate and its argument. Either may lead to the method. */
static Receiver follow_source(Search *search, const Value *source)
{
    Value state = value_field(search->session, source, "_continuationState");
    return follow(search, state.kind == VALUE_OBJECT
                              ? state
                              : value_field(search->session, source, "_continuation"));
}

/* A continuation is a method's box, another task, a list, or a wrapper around one of those. */
static Receiver follow(Search *search, Value continuation)
{
    Session *session = search->session;
    if (continuation.kind != VALUE_OBJECT || ++search->links > MOST_LINKS)
        return (Receiver){0};
    if (task_state_machine(session, &continuation).kind)
        return suspended_in(session, &continuation);
    if (type_is(continuation.type, "System.Collections.Generic", "List`1"))
        return follow_any(search, &continuation);
    search->has_callback |=
        type_is(continuation.type, "System.Threading.Tasks", "ContinueWithTaskContinuation");
    return follow(search, ANY_FIELD(session, &continuation, "m_continuationObject", "m_action",
                                    "_continuation", "m_task", "_target"));
}

/* A pooled builder's box is no task, but the source of a ValueTask. */
Receiver receiver_of_task(Session *session, const Value *task)
{
    Search search = {.session = session};
    Value source = value_field(session, task, "_valueTaskSource");
    Receiver found = source.kind
                         ? follow_source(&search, &source)
                         : follow(&search, value_field(session, task, "m_continuationObject"));
    found.has_callback = search.has_callback;
    return found;
}

Receiver receiver_of_method(Session *session, const Value *state_machine)
{
    Value promise = value_field(session, state_machine, "<>v__promiseOfValueOrEnd");
    if (promise.kind)
        return follow_source(&(Search){.session = session}, &promise);
    Value task = state_machine_task(session, state_machine);
    return receiver_of_task(session, &task);
}
