/* Entering and leaving methods, and the instructions that do so. */
#include "debug/interpreter/execute.h"
#include "debug/interpreter/intrinsics.h"
#include "debug/interpreter/objects.h"
#include "debug/interpreter/trusted.h"
#include "debug/session/session_private.h"
#include "format/metadata/flags.h"
#include "target/heap.h"

enum {
    TYPE_BEFORE_FIELD_INIT = 0x100000
};

void machine_lock(Machine *machine, uint64_t object)
{
    const Session *session = machine->session;
    ThreadId owner = 0;
    if (!address_is_in_process(machine_not_null(machine, object)) || !machine_runs(machine))
        return;
    if (!target_lock_owner(session->target, object, &owner))
        machine_give_up(machine, "it might wait for a lock");
    else if (owner && owner != session->selected_thread)
        machine_give_up(machine, "it would wait for a lock that another thread holds");
}

/* What the runtime does before a method's first instruction. */
static void enter(Machine *machine, const Activation *frame)
{
    LoadedMethod *method = frame->method;
    const Member *member = &method->method.member;
    bool may_be_first_use = !method->has_this || !loaded_is_reference(method->owner) ||
                            method_is_named(method, ".ctor");
    if (may_be_first_use && !method->owner->is_initialised &&
        !(loaded_flags(method->owner) & TYPE_BEFORE_FIELD_INIT))
        static_initialise(machine, method->owner);
    if (place_has_flag((Place){member->module, member->row, 0}, IMPL_SYNCHRONIZED))
        machine_lock(machine, method->has_this ? frame->arguments[0].bits
                                               : type_object(machine, method->owner));
}

static void interpret(Machine *machine, Activation *frame)
{
    const MethodCode *code = &frame->method->code;
    enter(machine, frame);
    frame->variables = machine_allocate_on_stack(machine, code->frame_size);
    frame->caught = machine_allocate_on_stack(machine, code->clause_count * POINTER_SIZE);
    for (uint32_t i = 0; i < frame->method->argument_count; i++)
        variable_store(machine, code->variables[i].storage,
                       frame->variables + code->variables[i].offset, frame->arguments[i]);
    if (machine_runs(machine))
        frame_run(machine, frame, (IlRange){0, code->size});
}

static void run_body(Machine *machine, Activation *frame)
{
    LoadedMethod *method = frame->method;
    if (method->is_trusted && trusted_recall(machine, frame))
        return;
    IntrinsicCall call = {machine, method, frame->arguments, {0}};
    if (method->intrinsic && method->intrinsic(&call))
        frame->result = call.result;
    else if (method->code.operation_count)
        interpret(machine, frame);
    else
        machine_needs_runtime(machine, "native code");
}

/* The result goes through a variable of its type, which narrows a number and moves a struct out of
 * the callee's frame. */
static void push_result(Machine *machine, LoadedType *type, StackValue result,
                        uint64_t stack_pointer)
{
    uint64_t size = loaded_size(machine, type);
    uint64_t variable = machine_allocate_on_stack(machine, size);
    variable_store(machine, type, variable, result);
    if (result.holds == HOLDS_STRUCT) {
        machine_copy(machine, stack_pointer, variable, size);
        result.bits = stack_pointer;
        stack_pointer += ALIGN_UP(size, POINTER_SIZE);
    } else {
        result = variable_load(machine, type, variable);
    }
    machine->stack_pointer = stack_pointer;
    machine_push(machine, result);
}

void machine_call(Machine *machine, LoadedMethod *method)
{
    StackValue *arguments = method ? machine_peek(machine, method->argument_count) : NULL;
    if (machine->depth >= DEEPEST_CALL)
        machine_give_up(machine, "its calls nest too deeply");
    if (!arguments || !method_prepare(machine, method))
        return;
    uint64_t stack_pointer = machine->stack_pointer;
    Activation frame = {machine->frame, method, arguments, .bottom = machine->top};
    machine->frame = &frame;
    machine->depth++;
    run_body(machine, &frame);
    machine->depth--;
    machine->frame = frame.caller;
    machine->top = arguments;
    if (method->result && machine_runs(machine))
        push_result(machine, method->result, frame.result, stack_pointer);
    else
        machine->stack_pointer = stack_pointer;
}

/* A struct's own method takes the address of the struct, and not of its box. */
void machine_call_virtual(Machine *machine, LoadedMethod *method)
{
    StackValue *self = method ? machine_peek(machine, MAXIMUM(method->argument_count, 1)) : NULL;
    if (!self || !machine_not_null(machine, self->bits))
        return;
    if (member_is_virtual(&method->method.member)) {
        method = method_dispatch(machine, loaded_type_of_object(machine, self->bits), method);
        if (method && !loaded_is_reference(method->owner))
            self->bits += BOX_CONTENT_OFFSET;
    }
    machine_call(machine, method);
}

static void insert_below(Machine *machine, uint32_t count, StackValue value)
{
    machine_push(machine, value);
    StackValue *first = machine_peek(machine, count + 1);
    if (first && machine_runs(machine)) {
        memmove(first + 1, first, count * sizeof *first);
        *first = value;
    }
}

/* The runtime makes a string by the method Ctor that has the constructor's parameters. */
static LoadedMethod *string_factory(Machine *machine, const LoadedMethod *constructor)
{
    CLEANUP(vector_deinit) Members factories = {0};
    members_declared(machine->session, machine->string->type, MEMBER_METHOD, SPAN("Ctor"),
                     &factories);
    TypeList wanted = constructor->method.signature.parameters;
    VECTOR_EACH (factory, &factories) {
        LoadedMethod *loaded = method_load(machine, factory, (TypeList){0});
        bool fits = loaded && loaded->argument_count == wanted.count;
        for (uint32_t i = 0; fits && i < wanted.count; i++)
            fits = type_equal(loaded->method.signature.parameters.items[i], wanted.items[i]);
        if (fits)
            return loaded;
    }
    machine_needs_runtime(machine, "native code");
    return NULL;
}

static void construct_array(Machine *machine, const LoadedMethod *constructor)
{
    uint32_t count = constructor->argument_count - 1;
    StackValue *sizes = machine_peek(machine, count);
    if (count != constructor->owner->type->number)
        machine_needs_runtime(machine, "native code");
    if (!sizes || !machine_runs(machine))
        return;
    machine->top = sizes;
    machine_push(machine, stack_int64(array_create(machine, constructor->owner, sizes)));
}

void machine_construct(Machine *machine, LoadedMethod *constructor)
{
    if (!constructor || !constructor->has_this) {
        machine_give_up(machine, "its IL is invalid");
        return;
    }
    LoadedType *type = constructor->owner;
    if (type == machine->string) {
        machine_call(machine, string_factory(machine, constructor));
    } else if (type_is_array(type->type)) {
        construct_array(machine, constructor);
    } else {
        bool is_object = loaded_is_reference(type);
        uint64_t self = is_object ? object_create(machine, type)
                                  : machine_allocate_on_stack(machine, loaded_size(machine, type));
        insert_below(machine, constructor->argument_count - 1, stack_int64(self));
        machine_call(machine, constructor);
        machine_push(machine, is_object ? stack_int64(self) : variable_load(machine, type, self));
    }
}

/* Instructions. */

INSTRUCTION(constrained)
{
    machine->frame->constrained = operation_type(machine, operation);
}

static LoadedType *take_constraint(Machine *machine)
{
    LoadedType *type = machine->frame->constrained;
    machine->frame->constrained = NULL;
    return type;
}

/* After `constrained.`, the operand is a static member of an interface. */
static LoadedMethod *direct_callee(Machine *machine, ResolvedInstruction *operation)
{
    LoadedType *type = take_constraint(machine);
    LoadedMethod *method = operation_method(machine, operation);
    return type && method ? method_dispatch(machine, type, method) : method;
}

INSTRUCTION(call)
{
    machine_call(machine, direct_callee(machine, operation));
}

/* After `constrained.`, `this` is the address of a variable (ECMA-335 III.2.1). */
INSTRUCTION(callvirt)
{
    LoadedType *type = take_constraint(machine);
    LoadedMethod *method = operation_method(machine, operation);
    StackValue *self =
        type && method ? machine_peek(machine, MAXIMUM(method->argument_count, 1)) : NULL;
    LoadedMethod *own =
        self && !loaded_is_reference(type) ? method_dispatch(machine, type, method) : NULL;
    if (own && own->owner == type) {
        machine_call(machine, own);
        return;
    }
    if (self)
        self->bits = box_create(machine, type, self->bits);
    machine_call_virtual(machine, method);
}

INSTRUCTION(newobj)
{
    machine_construct(machine, operation_method(machine, operation));
}

INSTRUCTION(calli)
{
    LoadedMethod *method =
        machine_handle_record(machine, HANDLE_OF_METHOD, machine_pop(machine).bits);
    if (!method)
        machine_needs_runtime(machine, "native code");
    machine_call(machine, method);
}

INSTRUCTION(load_function)
{
    LoadedMethod *method = direct_callee(machine, operation);
    if (method && detail)
        method = method_dispatch(machine, loaded_type_of_object(machine, machine_pop(machine).bits),
                                 method);
    if (method && !method->handle)
        method->handle = machine_new_handle(machine, HANDLE_OF_METHOD, method);
    machine_push(machine, stack_int64(method ? method->handle : 0));
}
