/* Delegates, both the program's and those that the machine creates. A delegate that the machine
 * creates holds a handle in place of its method's code address. */
#include "debug/interpreter/execute.h"
#include "debug/interpreter/intrinsics.h"
#include "debug/interpreter/objects.h"
#include "debug/modules/loading.h"
#include "debug/session/session_private.h"
#include "target/heap.h"

bool intrinsic_delegate_constructor(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    uint64_t delegate = argument_bits(call, 0);
    machine_write_pointer(machine, object_field(machine, delegate, "_target"),
                          argument_bits(call, 1));
    machine_write_pointer(machine, object_field(machine, delegate, "_methodPtr"),
                          argument_bits(call, 2));
    return true;
}

/* The runtime names only the definition. A generic type's arguments are those of the target. */
static TypeList owner_arguments(Machine *machine, Definition owner, uint64_t target)
{
    const Type *actual = target ? loaded_type_of_object(machine, target)->type : NULL;
    TYPE_AND_BASES (type, machine->session, actual) {
        Definition definition = type_definition(machine->session, type);
        if (definition.module == owner.module && definition.row == owner.row)
            return type->arguments;
    }
    return (TypeList){0};
}

static LoadedMethod *method_in_process(Machine *machine, uint64_t delegate)
{
    Session *session = machine->session;
    TargetModule *handle = NULL;
    Token token = 0;
    DebugModule *module = target_delegate_method(session->target, delegate, &handle, &token)
                              ? session_module(session, handle)
                              : NULL;
    if (!module)
        return NULL;
    const Metadata *metadata = debug_module_metadata(module);
    Definition owner = {module, metadata,
                        metadata_list_owner(metadata, TYPE_DEF_METHODS, token_row(token))};
    Generics generics = {.of_type = owner_arguments(
                             machine, owner, object_pointer_field(machine, delegate, "_target"))};
    bool is_known = generics.of_type.count == definition_arity(owner) &&
                    !metadata_find_first(metadata, GENERIC_PARAM_OWNER, token);
    return is_known ? token_method(machine, module, &generics, token) : NULL;
}

LoadedMethod *delegate_method(Machine *machine, uint64_t delegate)
{
    if (!address_is_in_process(delegate))
        return machine_handle_record(machine, HANDLE_OF_METHOD,
                                     object_pointer_field(machine, delegate, "_methodPtr"));
    LoadedMethod *method = map_get_pointer(&machine->delegates, MAP_KEY(delegate));
    if (!method && (method = method_in_process(machine, delegate)))
        map_insert(&machine->delegates, MAP_KEY(delegate))->pointer = method;
    return method;
}

static LoadedMethod *method_to_invoke(Machine *machine, uint64_t delegate)
{
    LoadedMethod *method = delegate_method(machine, delegate);
    TargetModule *module;
    Token token;
    if (method || !address_is_in_process(delegate))
        return method;
    if (target_delegate_method(machine->session->target, delegate, &module, &token))
        return delegate_method_by_reflection(machine, delegate);
    machine_needs_runtime(machine, "code that has no metadata");
    return NULL;
}

/* If the method takes one more argument than Invoke does, the delegate's target is passed first. */
static void invoke_one(IntrinsicCall *call, uint64_t delegate)
{
    Machine *machine = call->machine;
    LoadedMethod *method = method_to_invoke(machine, delegate);
    if (!method) {
        machine_needs_runtime(machine, "a delegate whose method is not known");
        return;
    }
    bool has_target = method->argument_count == call->method->argument_count;
    bool is_boxed = method->has_this && !loaded_is_reference(method->owner);
    if (has_target)
        machine_push(machine, stack_int64(object_pointer_field(machine, delegate, "_target") +
                                          (is_boxed ? BOX_CONTENT_OFFSET : 0)));
    for (uint32_t i = 1; i < call->method->argument_count; i++)
        machine_push(machine, call->arguments[i]);
    if (method->has_this && !has_target && !is_boxed)
        machine_call_virtual(machine, method);
    else
        machine_call(machine, method);
    if (call->method->result)
        call->result = machine_pop(machine);
}

bool intrinsic_delegate_invoke(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    uint64_t delegate = argument_bits(call, 0);
    uint64_t list = object_pointer_field(machine, delegate, "_invocationList");
    if (!list || !type_is_array(loaded_type_of_object(machine, list)->type)) {
        invoke_one(call, delegate);
        return true;
    }
    uint64_t count = object_pointer_field(machine, delegate, "_invocationCount");
    for (uint64_t i = 0; i < count && machine_runs(machine); i++)
        invoke_one(call, machine_read_pointer(machine, array_item_at(machine, list, i)));
    return true;
}

/* Zero for a delegate to a static method, where the runtime sets `_target` to the delegate
 * itself. */
static uint64_t target_of(Machine *machine, uint64_t delegate)
{
    uint64_t target = object_pointer_field(machine, delegate, "_target");
    return target == delegate ? 0 : target;
}

/* A delegate that the machine created has different field values from an equal delegate in the
 * process, so the two are compared by method and target. */
bool intrinsic_delegates_equal(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    uint64_t a = argument_bits(call, 0), b = argument_bits(call, 1);
    if (!b || address_is_in_process(a) == address_is_in_process(b) ||
        loaded_type_of_object(machine, a) != loaded_type_of_object(machine, b) ||
        object_pointer_field(machine, a, "_invocationList") ||
        object_pointer_field(machine, b, "_invocationList"))
        return false;
    const LoadedMethod *of_a = method_to_invoke(machine, a), *of_b = method_to_invoke(machine, b);
    if (!of_a || !of_b)
        machine_needs_runtime(machine, "a delegate whose method is not known");
    return give_bits(call, of_a == of_b && target_of(machine, a) == target_of(machine, b));
}
