#include "debug/values/simulation.h"

#include "debug/interpreter/execute.h"
#include "debug/interpreter/intrinsics.h"
#include "debug/interpreter/objects.h"
#include "debug/interpreter/passing.h"
#include "debug/interpreter/trusted.h"
#include "debug/session/session_private.h"
#include "debug/values/access.h"
#include "debug/values/exception.h"
#include "target/heap.h"

enum {
    SIMULATION_MILLISECONDS = 1000,
    HURRIED_MILLISECONDS = 100, /* For the rest of a stop, once an evaluation has timed out. */
    LONGEST_COPIED_STRING = 4096,
    MOST_ATTEMPTS_TO_LOCATE = 4,
    LARGEST_FLATTENED_SIZE = 1 << 16,
};

typedef enum SimulatedKind {
    SIMULATED_CALL,
    SIMULATED_STATIC,
    SIMULATED_INPUT, /* A value of the process. */
    SIMULATED_SNAPSHOT,
    SIMULATED_FIELD,
    SIMULATED_ITEM,
    SIMULATED_NEIGHBOUR,
} SimulatedKind;

struct Simulated {
    Session *session;
    SimulatedKind kind;
    Simulated *parent;
    MethodInstance method; /* Of a field, only its member. */
    const Type *declared;
    uint32_t index;
    const Snapshot *snapshot;

    /* Of a call. Its inputs are `this`, if it has one, and then its arguments. */
    Value *inputs;
    uint32_t input_count;
    bool constructs, has_thrown;
    TrustedCalls trusted_calls;

    /* The variable that holds it, in the machine of this epoch. */
    unsigned epoch;
    Overlay *overlay;
    LoadedType *storage;
    uint64_t variable;
};

static Simulated *keep(Simulated simulated)
{
    return memcpy(ARENA_NEW(&simulated.session->arena, Simulated, 1), &simulated, sizeof simulated);
}

static bool is_located(const Simulated *simulated)
{
    return simulated->overlay && simulated->epoch == target_epoch(simulated->session->target);
}

static bool locate(Simulated *simulated, Error *error);

/* Interpreting. */

static void hold_result(Machine *machine, Simulated *root, const Type *type, StackValue result)
{
    root->storage = type_load_storage(machine, type_without_by_ref(type));
    root->variable = result.bits;
    if (type->element == ELEMENT_BY_REF)
        return;
    root->variable = machine_allocate(machine, loaded_size(machine, root->storage));
    variable_store(machine, root->storage, root->variable, result);
}

/* Instance methods of objects are dispatched virtually, as in a func-eval. */
static void interpret_call(Machine *machine, Simulated *root)
{
    LoadedMethod *method = method_load(machine, &root->method.member, root->method.type_arguments);
    TypeList parameters = root->method.signature.parameters;
    uint32_t has_this = root->input_count - parameters.count;
    if (!method)
        return;
    if (has_this)
        machine_push(machine, pass_this(machine, root->inputs, method->owner));
    for (uint32_t i = 0; i < parameters.count; i++)
        machine_push(machine,
                     pass_value(machine, &root->inputs[has_this + i], parameters.items[i]));
    if (root->constructs)
        machine_construct(machine, method);
    else if (has_this && loaded_is_reference(method->owner))
        machine_call_virtual(machine, method);
    else
        machine_call(machine, method);
    if (machine->state == MACHINE_FAULTED)
        machine_raise_fault(machine);
    if ((root->has_thrown = machine->state == MACHINE_ESCAPED)) {
        machine->state = MACHINE_RUNNING;
        hold_result(machine, root, machine->object->type, stack_int64(machine->thrown.exception));
    } else if (root->declared->element != ELEMENT_VOID) {
        hold_result(machine, root, root->declared, machine_pop(machine));
    }
}

static void interpret_static(Machine *machine, Simulated *root)
{
    LoadedField *field = field_load(machine, &root->method.member);
    root->storage = field->storage;
    root->variable = static_address(machine, field);
}

static void interpret_input(Machine *machine, Simulated *root)
{
    hold_result(machine, root, root->declared, pass_value(machine, root->inputs, root->declared));
}

static void interpret_snapshot(Machine *machine, Simulated *root)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    if (!snapshot_bytes(root->session, root->snapshot, &bytes))
        machine_give_up(machine, "what it refers to may have moved");
    root->storage = type_load_storage(machine, root->declared);
    root->variable = machine_allocate(machine, bytes.size);
    machine_write_bytes(machine, root->variable, buffer_span(&bytes));
}

/* Locating one input may run a trusted call, after which the others have to be located again. */
static bool locate_inputs(const Simulated *root, Error *error)
{
    for (int attempt = 0; attempt < MOST_ATTEMPTS_TO_LOCATE; attempt++) {
        unsigned epoch = target_epoch(root->session->target);
        for (uint32_t i = 0; i < root->input_count; i++)
            if (root->inputs[i].simulated && !locate(root->inputs[i].simulated, error))
                return false;
        if (epoch == target_epoch(root->session->target))
            return true;
    }
    return FAIL(error, "its arguments keep changing");
}

static bool attempt(Simulated *root, Deadline deadline, bool may_call, Error *error)
{
    Machine *machine = session_machine(root->session);
    Overlay *overlay = overlay_create(&machine->memory);
    for (uint32_t i = 0; i < root->input_count; i++)
        if (root->inputs[i].simulated)
            overlay_put_on(overlay, root->inputs[i].simulated->overlay);
    machine_begin(machine, overlay, deadline, &root->trusted_calls);
    root->trusted_calls.may_propose = may_call;
    static void (*const ways[])(Machine *,
                                Simulated *) = {[SIMULATED_CALL] = interpret_call,
                                                [SIMULATED_STATIC] = interpret_static,
                                                [SIMULATED_INPUT] = interpret_input,
                                                [SIMULATED_SNAPSHOT] = interpret_snapshot};
    ways[root->kind](machine, root);
    if (machine_runs(machine)) {
        root->overlay = overlay;
        root->epoch = machine->epoch;
        return true;
    }
    overlay_discard(overlay);
    root->session->has_slow_code |= machine->is_out_of_time;
    return FAIL(error, "%s", machine->reason.message);
}

static Deadline simulation_deadline(const Session *session)
{
    uint32_t limit = session->has_slow_code ? HURRIED_MILLISECONDS : SIMULATION_MILLISECONDS;
    return deadline_in(MINIMUM(session->settings.call_milliseconds, limit));
}

/* Each trusted call gets the evaluation further, so the time limit starts anew after it. */
static bool interpret(Simulated *root, bool may_call, Error *error)
{
    Context context = context_of_frame(root->session, NULL);
    while (locate_inputs(root, error)) {
        if (attempt(root, simulation_deadline(root->session), may_call, error))
            return true;
        if (!root->trusted_calls.proposed || !deadline_remaining(context.deadline) ||
            !trusted_make_call(&context, &root->trusted_calls, error))
            break;
    }
    return false;
}

/* Finding the parts of a result. */

static Machine *look_into(const Simulated *simulated)
{
    Machine *machine = session_machine(simulated->session);
    machine_begin(machine, simulated->overlay, simulation_deadline(simulated->session), NULL);
    return machine;
}

/* What the variable comes to once a reference or a box has been followed. Zero for null. */
static uint64_t content_of(Machine *machine, const Simulated *simulated, LoadedType **type)
{
    *type = simulated->storage;
    if (!loaded_is_reference(*type))
        return simulated->variable;
    uint64_t object = machine_read_pointer(machine, simulated->variable);
    if (!object)
        return 0;
    *type = loaded_type_of_object(machine, object);
    return object + (loaded_is_reference(*type) ? 0 : BOX_CONTENT_OFFSET);
}

static void locate_part(Machine *machine, Simulated *part)
{
    const Simulated *parent = part->parent;
    LoadedType *whole;
    part->storage = type_load_storage(machine, type_without_by_ref(part->declared));
    if (part->kind == SIMULATED_NEIGHBOUR) {
        part->variable =
            parent->variable + (uint64_t)part->index * loaded_size(machine, part->storage);
    } else if (part->kind == SIMULATED_ITEM) {
        part->variable = array_item_at(machine, content_of(machine, parent, &whole), part->index);
    } else {
        const LoadedField *field = field_load(machine, &part->method.member);
        part->variable = content_of(machine, parent, &whole) + (field ? field->offset : 0);
        if (part->declared->element == ELEMENT_BY_REF)
            part->variable = machine_read_pointer(machine, part->variable);
    }
}

static bool locate(Simulated *simulated, Error *error)
{
    if (is_located(simulated))
        return true;
    if (!simulated->parent)
        return interpret(simulated, true, error);
    if (!locate(simulated->parent, error))
        return false;
    Machine *machine = look_into(simulated->parent);
    locate_part(machine, simulated);
    simulated->epoch = machine->epoch;
    simulated->overlay = machine_runs(machine) ? simulated->parent->overlay : NULL;
    return machine_runs(machine) || FAIL(error, "a value that it needs is unavailable");
}

/* Gives null if the value cannot be found again. */
static Machine *find_content(Simulated *simulated, uint64_t *content, LoadedType **type)
{
    Error ignored;
    if (!locate(simulated, &ignored))
        return NULL;
    Machine *machine = look_into(simulated);
    *content = content_of(machine, simulated, type);
    return machine_runs(machine) ? machine : NULL;
}

/* Reading. */

static TargetContent describe(Machine *machine, LoadedType *type, uint64_t address)
{
    if (type == machine->string || type_is_array(type->type))
        return (TargetContent){type == machine->string ? TARGET_STRING : TARGET_ARRAY,
                               .length = object_length(machine, address)};
    TargetContent content = {.shape = loaded_is_reference(type) ? TARGET_OBJECT : TARGET_PLAIN};
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    if (content.shape == TARGET_PLAIN && loaded_size(machine, type) <= sizeof content.bytes)
        machine_read_bytes(machine, address, loaded_size(machine, type), &bytes);
    if (bytes.size)
        memcpy(content.bytes, bytes.data, bytes.size);
    return content;
}

/* An object in the process is returned as a real value, unless the interpreted code may have
 * changed it. */
static Value read_simulated(Simulated *simulated)
{
    Session *session = simulated->session;
    const Type *declared = simulated->has_thrown ? NULL : type_without_by_ref(simulated->declared);
    uint64_t address;
    LoadedType *type;
    Machine *machine = find_content(simulated, &address, &type);
    if (!machine || !address)
        return (Value){machine ? VALUE_NULL : VALUE_UNAVAILABLE, .declared = declared};
    if (loaded_is_reference(type) && type != machine->string && address_is_in_process(address) &&
        !simulated->overlay->changes_program) {
        Value real = value_read(session, target_object_at(session->target, address), declared);
        real.variable = NULL;
        return real;
    }
    TargetContent content = describe(machine, type, address);
    const Type *actual = declared && declared->element == ELEMENT_POINTER ? declared : type->type;
    return machine_runs(machine)
               ? value_of_content(
                     session, &content,
                     (Value){.type = actual, .declared = declared, .simulated = simulated})
               : (Value){.declared = declared};
}

static Simulated *part_of(Simulated *parent, SimulatedKind kind, const Type *declared,
                          uint32_t index)
{
    return keep((Simulated){parent->session, kind, parent, .declared = declared, .index = index});
}

Value simulated_field(Simulated *object, const Member *field, const Type *declared)
{
    Simulated *part = part_of(object, SIMULATED_FIELD, declared, 0);
    part->method.member = *field;
    Value value = read_simulated(part);
    value.simulated_variable = part;
    return value;
}

Value simulated_item(Simulated *array, uint32_t position, const Type *declared)
{
    return read_simulated(part_of(array, SIMULATED_ITEM, declared, position));
}

Value simulated_neighbour(Simulated *variable, uint32_t index, const Type *declared)
{
    return read_simulated(part_of(variable, SIMULATED_NEIGHBOUR, declared, index));
}

uint64_t simulated_address(Simulated *value)
{
    LoadedType *type;
    return is_located(value) ? content_of(session_machine(value->session), value, &type) : 0;
}

uint64_t simulated_identity(Simulated *value)
{
    uint64_t address;
    LoadedType *type;
    return find_content(value, &address, &type) ? address : 0;
}

void simulated_read_string(Simulated *string, uint32_t count, Buffer *units)
{
    uint64_t address;
    LoadedType *type;
    Machine *machine = find_content(string, &address, &type);
    if (machine)
        string_read(machine, address, count, units);
}

ArrayShape simulated_shape(Simulated *array)
{
    uint64_t address;
    LoadedType *type;
    Machine *machine = find_content(array, &address, &type);
    return machine ? array_shape(machine, address) : (ArrayShape){.rank = 1};
}

/* Starting. */

/* Most results are numbers or short strings, for which the overlay need not be kept. */
static Value take_result(Simulated *root)
{
    if (root->declared->element == ELEMENT_VOID && !root->has_thrown)
        return (Value){VALUE_VOID, .type = root->declared};
    Value result = read_simulated(root);
    if (result.kind == VALUE_STRING && result.length <= LONGEST_COPIED_STRING) {
        CLEANUP(buffer_deinit) Buffer units = {0};
        value_append_units(&units, &result, result.length);
        result.units = arena_copy(&root->session->arena, buffer_span(&units));
        result.simulated = NULL;
    }
    if (result.kind == VALUE_SCALAR)
        result.simulated = NULL;
    if (!result.simulated && is_located(root))
        overlay_discard(root->overlay);
    return result;
}

static bool simulate(const Context *context, Simulated *root, Value *result, Error *error)
{
    bool may_call = context->calls != CALLS_NONE && context_shows_by_calls(context);
    if (!interpret(root, may_call, error)) {
        *result = (Value){.needs_call = true};
        return FAIL_WITHIN(error, "not evaluated");
    }
    *result = take_result(root);
    return !root->has_thrown || exception_fail(context, result, error);
}

static Simulated *call_of(Session *session, const MethodInstance *method, const Value *self,
                          const Value *arguments)
{
    uint32_t count = method->signature.parameters.count + (self != NULL);
    Value *inputs = ARENA_NEW(&session->arena, Value, count + 1);
    for (uint32_t i = 0; i < count; i++)
        inputs[i] = self && !i ? *self : arguments[i - (self != NULL)];
    bool constructs = !self && !member_is_static(&method->member);
    Simulated root = {session,
                      SIMULATED_CALL,
                      .method = *method,
                      .declared = constructs ? method->member.owner : method->signature.result,
                      .inputs = inputs,
                      .input_count = count,
                      .constructs = constructs};
    return keep(root);
}

bool simulate_call(const Context *context, const MethodInstance *method, const Value *self,
                   const Value *arguments, Value *result, Error *error)
{
    return simulate(context, call_of(context->session, method, self, arguments), result, error);
}

/* These may take a lock or fill a cache, which nobody asks for. */
static bool is_for_reading(const Member *method)
{
    Span name = metadata_string(debug_module_metadata(method->module), METHOD_NAME, method->row);
    return span_starts_with(name, SPAN("get_")) || span_is(name, "ToString");
}

/* The interpreter has copies of these, so it does not see that the program's own would change. */
static bool is_given_variables(const MethodInstance *method, const Value *self)
{
    TypeList parameters = method->signature.parameters;
    for (uint32_t i = 0; i < parameters.count; i++)
        if (parameters.items[i]->element == ELEMENT_BY_REF)
            return true;
    return self && self->kind == VALUE_OBJECT && type_is_value(self->type);
}

bool simulate_reading_call(const Context *context, const MethodInstance *method, const Value *self,
                           const Value *arguments, Value *result, Error *error)
{
    Simulated *root = call_of(context->session, method, self, arguments);
    bool reads = is_for_reading(&method->member);
    Error ignored;
    if (root->constructs || root->declared->element == ELEMENT_VOID ||
        (!reads && is_given_variables(method, self)) || !interpret(root, false, &ignored) ||
        (!reads && root->overlay->changes_program))
        return false;
    *result = take_result(root);
    return !root->has_thrown || exception_fail(context, result, error);
}

bool simulate_static(const Context *context, const Member *field, Value *result, Error *error)
{
    Simulated root = {context->session, SIMULATED_STATIC, .method = {.member = *field},
                      .declared = member_type(context->session, field)};
    return simulate(context, keep(root), result, error);
}

Value simulate_field(Session *session, const Value *object, const Member *field)
{
    Value *input = memcpy(ARENA_NEW(&session->arena, Value, 1), object, sizeof *object);
    Simulated root = {session, SIMULATED_INPUT, .declared = object->type, .inputs = input,
                      .input_count = 1};
    return simulated_field(keep(root), field, member_type(session, field));
}

Value simulate_snapshot(Session *session, const Snapshot *snapshot, const Type *type)
{
    return read_simulated(
        keep((Simulated){session, SIMULATED_SNAPSHOT, .declared = type, .snapshot = snapshot}));
}

/* The machine with an empty overlay, for reading the process without interpreting code. */
static Machine *look_at_process(Session *session)
{
    Machine *machine = session_machine(session);
    machine_begin(machine, overlay_create(&machine->memory), simulation_deadline(session), NULL);
    return machine;
}

bool type_flatten(Session *session, const Type *type, ValueLayout *layout)
{
    Machine *machine = look_at_process(session);
    LoadedType *storage = type_load_storage(machine, type);
    layout->size = loaded_size(machine, storage);
    layout->is_struct = storage->held_as == ELEMENT_VALUE_TYPE;
    if (layout->size > LARGEST_FLATTENED_SIZE)
        return false;
    loaded_list_parts(machine, type, 0, layout);
    return machine_runs(machine) && layout->size;
}

const Type *type_of_method_table(Session *session, uint64_t table)
{
    Machine *machine = look_at_process(session);
    const LoadedType *type =
        table && table % POINTER_SIZE == 0 ? loaded_type_of_table(machine, table) : NULL;
    return type && machine_runs(machine) ? type_copy(&session->arena, type->type) : NULL;
}

bool type_awaits_initialiser(Session *session, const Type *type)
{
    Machine *machine = look_at_process(session);
    return static_is_pending(machine, type_load_whole(machine, type));
}

Span delegate_method_name(Session *session, const Value *delegate)
{
    uint64_t address = target_value_address(delegate->handle);
    LoadedType *type;
    Machine *machine = delegate->simulated ? find_content(delegate->simulated, &address, &type)
                                           : look_at_process(session);
    const LoadedMethod *method = machine ? delegate_method(machine, address) : NULL;
    return method ? method->method.member.name : (Span){0};
}

/* Turning simulated values into real ones. */

static bool realise(const Context *context, const Simulated *simulated, Value *value, Error *error)
{
    Value whole = {0};
    if (simulated->parent && !realise(context, simulated->parent, &whole, error))
        return false;
    uint32_t has_this = simulated->input_count - simulated->method.signature.parameters.count;
    switch (simulated->kind) {
    case SIMULATED_CALL:
        return invoke(context, &simulated->method, has_this ? simulated->inputs : NULL,
                      simulated->inputs + has_this, value, error);
    case SIMULATED_INPUT:
        *value = simulated->inputs[0];
        return true;
    case SIMULATED_SNAPSHOT:
        return snapshot_box(context, simulated->snapshot, value, error);
    case SIMULATED_ITEM:
        *value = value_element(context->session, &whole, simulated->index);
        return true;
    case SIMULATED_NEIGHBOUR:
        return FAIL(error, "the runtime cannot be given an item of that span");
    default:
        return member_get(context, &whole, &simulated->method.member, value, error);
    }
}

bool value_realise(const Context *context, Value *value, Error *error)
{
    if (!value->simulated || value->kind == VALUE_SCALAR)
        return true;
    const Type *expected = value->type;
    return realise(context, value->simulated, value, error) &&
           (type_equal(value->type, expected) ||
            FAIL(error, "the value has changed since it was shown"));
}
