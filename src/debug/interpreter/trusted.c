#include "debug/interpreter/trusted.h"

#include "debug/interpreter/execute.h"
#include "debug/interpreter/objects.h"
#include "debug/interpreter/passing.h"
#include "debug/session/session_private.h"
#include "debug/values/invoke.h"
#include "format/metadata/flags.h"

enum {
    MOST_TRUSTED_CALLS = 200,
    LONGEST_STRING = 1 << 16,

    /* Aborting the framework's code could leave its caches broken, so this is only a last resort.
     */
    TRUSTED_CALL_MILLISECONDS = 30000,
};

/* Which methods are trusted. */

typedef struct Trust {
    const char *space, *type;
    const char *method; /* Null for any. */
    bool covers_objects;
} Trust;

static const Trust trusts[] = {
#define IMMUTABLE(space, type) {space, type, NULL, true},
#define READABLE(space, type) {space, type, "get_*", true}, {space, type, "ToString", true},
#define METHOD(space, type, method) {space, type, method, false},
#include "debug/interpreter/trusted.def"
};

static bool is_trusted_module(const Machine *machine, const DebugModule *module)
{
    return module == machine->core_library ||
           (module && span_is(debug_module_assembly(module), "System.Private.Uri"));
}

static bool covers_type(const Trust *trust, Definition type)
{
    uint32_t outer = metadata_enclosing_type(type.metadata, type.row),
             row = outer ? outer : type.row;
    return span_is(metadata_string(type.metadata, TYPE_DEF_NAMESPACE, row), trust->space) &&
           name_fits_pattern(metadata_string(type.metadata, TYPE_DEF_NAME, row), trust->type);
}

/* The row for a method of the type; or with an empty name, for its objects. Null if there is none.
 */
static const Trust *find_trust(const Machine *machine, const LoadedType *type, Span method)
{
    if (!is_trusted_module(machine, type->definition.module) || type_is_array(type->type))
        return NULL;
    for (const Trust *trust = trusts; trust < trusts + COUNT_OF(trusts); trust++)
        if ((method.size ? !trust->method || name_fits_pattern(method, trust->method)
                         : trust->covers_objects) &&
            covers_type(trust, type->definition))
            return trust;
    return NULL;
}

static bool changes_state(Span method)
{
    return name_fits_pattern(method, "set_*") || name_fits_pattern(method, "Set*") ||
           name_fits_pattern(method, "Clear*") || span_is(method, "Intern");
}

bool trusted_method(const Machine *machine, const LoadedMethod *method)
{
    Span name = method->method.member.name;
    return !span_is(name, ".ctor") &&
           find_trust(machine, method->owner, changes_state(name) ? (Span){0} : name);
}

/* Arguments, in a form that outlasts the machine. */

typedef enum ArgumentKind {
    ARGUMENT_NULL,
    ARGUMENT_PLAIN, /* A number, or a small struct without references. It may have been boxed. */
    ARGUMENT_STRING,
    ARGUMENT_TYPE,
    ARGUMENT_OBJECT, /* An object in the debugged process. */
} ArgumentKind;

typedef struct TrustedArgument {
    ArgumentKind kind;
    const Type *type;
    Span bytes;
    uint64_t address; /* An object's address, valid while the machine lasts. */
    Value object;     /* The same object, from when the call is proposed. */
} TrustedArgument;

typedef struct TrustedCall {
    MethodInstance method;
    bool has_this;
    TrustedArgument *arguments;
    uint32_t count;
    Value result; /* Or what it threw. */
    bool has_thrown;
    struct TrustedCall *next;
} TrustedCall;

static Span keep_bytes(Machine *machine, uint64_t address, size_t size)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    machine_read_bytes(machine, address, size, &bytes);
    return arena_copy(&machine->session->arena, buffer_span(&bytes));
}

static bool describe_plain(Machine *machine, LoadedType *type, uint64_t address,
                           TrustedArgument *argument)
{
    uint32_t size = loaded_size(machine, type);
    if (size > TARGET_SMALL_SIZE ||
        !(loaded_is_enum(type) || find_trust(machine, type, (Span){0})) ||
        (type->held_as == ELEMENT_VALUE_TYPE && loaded_layout(machine, type)->has_references))
        return false;
    *argument =
        (TrustedArgument){ARGUMENT_PLAIN, type->type, .bytes = keep_bytes(machine, address, size)};
    return true;
}

static bool describe_object(Machine *machine, uint64_t object, bool takes_any,
                            TrustedArgument *argument)
{
    if (!object)
        return true;
    LoadedType *type = loaded_type_of_object(machine, object);
    const LoadedType *denoted = type_of_type_object(machine, object);
    if (denoted && !address_is_in_process(object)) {
        *argument = (TrustedArgument){ARGUMENT_TYPE, .type = denoted->type};
        return true;
    }
    if (!takes_any && !loaded_is_reference(type))
        return describe_plain(machine, type, object + BOX_CONTENT_OFFSET, argument);
    if (address_is_in_process(object)) {
        *argument = (TrustedArgument){ARGUMENT_OBJECT, type->type, .address = object};
        return takes_any || find_trust(machine, type, (Span){0});
    }
    uint32_t length = type == machine->string ? object_length(machine, object) : UINT32_MAX;
    if (length <= LONGEST_STRING)
        *argument = (TrustedArgument){
            ARGUMENT_STRING,
            .bytes = keep_bytes(machine, object + STRING_UNITS_OFFSET, length * sizeof(uint16_t))};
    return argument->kind;
}

/* The runtime gets a copy of a struct, so the method must be one that cannot change it. */
static bool describe_argument(Machine *machine, const Activation *frame, uint32_t index,
                              TrustedArgument *argument)
{
    LoadedMethod *method = frame->method;
    StackValue value = frame->arguments[index];
    const Trust *trust = find_trust(machine, method->owner, method->method.member.name);
    bool takes_any = !index && trust && !trust->covers_objects;
    if (method->has_this && !index)
        return loaded_is_reference(method->owner)
                   ? describe_object(machine, value.bits, takes_any, argument)
                   : loaded_has_attribute(method->owner, "IsReadOnlyAttribute") &&
                         describe_plain(machine, method->owner, value.bits, argument);
    const Type *declared = method->method.signature.parameters.items[index - method->has_this];
    if (declared->element == ELEMENT_BY_REF || declared->element == ELEMENT_POINTER)
        return false;
    LoadedType *storage = type_load_storage(machine, declared);
    if (loaded_is_reference(storage))
        return describe_object(machine, value.bits, takes_any, argument);
    uint64_t copy = machine_allocate_on_stack(machine, loaded_size(machine, storage));
    variable_store(machine, storage, copy, value);
    return describe_plain(machine, storage, copy, argument);
}

/* Null if the runtime cannot be given these arguments, or cannot give back the result. */
static TrustedCall *describe_call(Machine *machine, const Activation *frame)
{
    Session *session = machine->session;
    const LoadedMethod *method = frame->method;
    const Type *result = method->method.signature.result;
    if (result->element == ELEMENT_BY_REF || result->element == ELEMENT_POINTER ||
        type_is_by_ref_like(session, result))
        return NULL;
    TrustedCall *call = ARENA_NEW(&session->arena, TrustedCall, 1);
    *call = (TrustedCall){method->method, method->has_this,
                          ARENA_NEW(&session->arena, TrustedArgument, method->argument_count + 1),
                          .count = method->argument_count};
    for (uint32_t i = 0; i < call->count; i++)
        if (!describe_argument(machine, frame, i, &call->arguments[i]))
            return NULL;
    return machine_runs(machine) ? call : NULL;
}

/* Proposing and making a call. */

/* A public method checks its arguments. An internal one relies on its callers, and can crash the
 * runtime if the debugger calls it on just any object, as it does to list private members. A
 * method that trusted.def names in full is known to be safe. */
static bool is_checked_entry(const Machine *machine, const Activation *frame)
{
    const LoadedMethod *method = frame->method;
    const Member *member = &method->method.member;
    bool is_visible = (loaded_flags(method->owner) & TYPE_VISIBILITY_MASK) == TYPE_PUBLIC;
    const Trust *trust = find_trust(machine, method->owner, member->name);
    return (member_is_public(member) && (is_visible || member_is_override(member))) ||
           (trust && !trust->covers_objects && method_is_named(method, trust->method)) ||
           (frame->caller &&
            !is_trusted_module(machine, frame->caller->method->method.member.module));
}

void trusted_propose_call(Machine *machine)
{
    TrustedCalls *calls = machine->trusted_calls;
    if (!calls || !calls->may_propose || calls->made.count == MOST_TRUSTED_CALLS)
        return;
    calls->may_propose = false; /* Describing a call can itself come to need the runtime. */
    TrustedCall *outermost = NULL;
    for (const Activation *frame = machine->frame;
         frame && is_trusted_module(machine, frame->method->method.member.module);
         frame = frame->caller) {
        bool may_run =
            frame->method->is_trusted && !changes_state(frame->method->method.member.name);
        TrustedCall *call = may_run ? describe_call(machine, frame) : NULL;
        outermost = call ? call : outermost;
        if (is_checked_entry(machine, frame))
            calls->proposed = outermost;
    }
    Session *session = machine->session;
    for (uint32_t i = 0; calls->proposed && i < calls->proposed->count; i++) {
        TrustedArgument *argument = &calls->proposed->arguments[i];
        if (argument->kind == ARGUMENT_OBJECT)
            argument->object =
                value_read(session, target_object_at(session->target, argument->address), NULL);
    }
}

static bool make_argument(const Context *context, const TrustedArgument *argument, Value *value,
                          Error *error)
{
    uint8_t bytes[TARGET_SMALL_SIZE] = {0};
    switch (argument->kind) {
    case ARGUMENT_PLAIN:
        memcpy(bytes, argument->bytes.data, argument->bytes.size);
        *value = value_of_bytes(context->session, argument->type, bytes);
        return value->kind == VALUE_SCALAR ||
               (value_new_blank(context, argument->type, value, error) &&
                target_value_write(value->handle, span_make(bytes, sizeof bytes), error));
    case ARGUMENT_TYPE:
        return value_of_type(context, argument->type, value, error);
    case ARGUMENT_STRING:
        *value = value_string(context->session, argument->bytes);
        return true;
    default:
        *value = argument->kind ? argument->object : (Value){.kind = VALUE_NULL};
        return true;
    }
}

bool trusted_make_call(const Context *context, TrustedCalls *calls, Error *error)
{
    TrustedCall *call = calls->proposed;
    calls->proposed = NULL;
    Context real = {context->session, context->frame, .calls = CALLS_ASKED,
                    .deadline = deadline_in(TRUSTED_CALL_MILLISECONDS)};
    LIST_APPEND(&calls->made, call);
    if (span_is(call->method.member.name, ".cctor"))
        return type_initialise(&real, call->method.member.owner, error);
    Value *values = ARENA_NEW(&context->session->arena, Value, call->count + 1);
    for (uint32_t i = 0; i < call->count; i++)
        if (!make_argument(&real, &call->arguments[i], &values[i], error))
            return false;
    call->has_thrown = !invoke(&real, &call->method, call->has_this ? values : NULL,
                               values + call->has_this, &call->result, error);
    return !call->has_thrown || call->result.kind == VALUE_OBJECT;
}

/* Reusing the result of a call that was made. */

static bool is_same_argument(const TrustedArgument *made, const TrustedArgument *now)
{
    if (made->kind == ARGUMENT_OBJECT)
        return now->kind == made->kind && target_value_address(made->object.handle) == now->address;
    return now->kind == made->kind && type_equal(made->type, now->type) &&
           span_equal(made->bytes, now->bytes);
}

/* A type that the machine had to make an object for may have a real one after the call. */
static bool is_same_call(Machine *machine, const TrustedCall *made, const TrustedCall *now)
{
    for (uint32_t i = 0; i < made->count; i++) {
        const TrustedArgument *argument = &made->arguments[i];
        if (!is_same_argument(argument, &now->arguments[i]) &&
            !(argument->kind == ARGUMENT_TYPE && now->arguments[i].kind == ARGUMENT_OBJECT &&
              type_object(machine, type_load_whole(machine, argument->type)) ==
                  now->arguments[i].address))
            return false;
    }
    return true;
}

/* A setting such as the current culture would be changed for the machine and not for the runtime,
 * and their results would then disagree. */
static bool would_disagree(const Activation *frame)
{
    const LoadedMethod *method = frame->method;
    const DebugModule *caller = frame->caller ? frame->caller->method->method.member.module : NULL;
    return changes_state(method->method.member.name) && caller != method->method.member.module &&
           (!method->has_this || address_is_in_process(frame->arguments[0].bits));
}

static void give_outcome(Machine *machine, Activation *frame, const TrustedCall *made)
{
    if (made->has_thrown)
        machine_throw(machine, pass_value(machine, &made->result, made->result.type).bits);
    else if (frame->method->result)
        frame->result = pass_value(machine, &made->result, made->method.signature.result);
}

bool trusted_recall(Machine *machine, Activation *frame)
{
    const Member *member = &frame->method->method.member;
    const TrustedCall *now = NULL;
    if (would_disagree(frame))
        machine_give_up(machine, "it calls %s", method_text(machine, frame->method));
    if (!machine->trusted_calls || !machine_runs(machine))
        return !machine_runs(machine);
    LIST_EACH (made, &machine->trusted_calls->made) {
        const MethodInstance *method = &made->method;
        if (!made->result.kind || method->member.row != member->row ||
            method_load(machine, &method->member, method->type_arguments) != frame->method)
            continue;
        now = now ? now : describe_call(machine, frame);
        if (now && is_same_call(machine, made, now)) {
            give_outcome(machine, frame, made);
            return true;
        }
    }
    return false;
}
