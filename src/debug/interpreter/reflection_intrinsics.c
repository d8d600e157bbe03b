/* The intrinsics by which reflection calls a method or reads a field. Finding a member only
 * describes the program, so that is left to trusted calls, and the objects here are the process's.
 * The machine gives up where an argument would need a conversion. */
#include "debug/interpreter/execute.h"
#include "debug/interpreter/intrinsics.h"
#include "debug/interpreter/objects.h"
#include "debug/session/session_private.h"

enum {
    INVOKE_TARGET = 1, /* The indexes of MethodBase.Invoke's arguments. */
    INVOKE_PARAMETERS = 4,
};

/* Calls the object's parameterless method of this name, and returns the result. */
static uint64_t ask(Machine *machine, uint64_t object, const char *method)
{
    machine_push(machine, stack_int64(object));
    machine_call(machine,
                 method_load_named(machine, loaded_type_of_object(machine, object), method, ""));
    return machine_pop(machine).bits;
}

/* The definition that a RuntimeMethodInfo or an RtFieldInfo stands for. */
static bool find_member(Machine *machine, uint64_t info, MemberKind kind, Member *member)
{
    const LoadedType *owner =
        type_of_type_object(machine, object_pointer_field(machine, info, "m_declaringType"));
    if (!owner)
        return false;
    Token token = (Token)ask(machine, info, "get_MetadataToken");
    CLEANUP(vector_deinit) Members members = {0};
    members_declared(machine->session, owner->type, kind, (Span){0}, &members);
    VECTOR_EACH (each, &members)
        if (member_token(each) == token) {
            *member = *each;
            return true;
        }
    return false;
}

static uint32_t arity_of(const Member *method)
{
    return rows_count(metadata_find(debug_module_metadata(method->module), GENERIC_PARAM_OWNER,
                                    member_token(method)));
}

static uint64_t item_of(Machine *machine, uint64_t objects, uint32_t index)
{
    return machine_read_pointer(machine, vector_item(machine, objects, index));
}

static uint32_t length_of(Machine *machine, uint64_t array)
{
    return array ? object_length(machine, array) : 0;
}

static bool has_constraints(const Member *method)
{
    const Metadata *metadata = debug_module_metadata(method->module);
    ROWS_EACH (row, metadata_find(metadata, GENERIC_PARAM_OWNER, member_token(method)))
        if (metadata_number(metadata, GENERIC_PARAM_FLAGS, row) ||
            metadata_find_first(metadata, CONSTRAINT_OWNER, token_make(TABLE_GENERIC_PARAM, row)))
            return true;
    return false;
}

/* The method with the types of this array as its generic arguments; or null. */
static LoadedMethod *instantiate(Machine *machine, const Member *member, uint64_t types)
{
    if (arity_of(member) != length_of(machine, types))
        return NULL;
    TypeList arguments = type_list_create(&machine->session->arena, arity_of(member));
    for (uint32_t i = 0; i < arguments.count; i++) {
        const LoadedType *argument = type_of_type_object(machine, item_of(machine, types, i));
        if (!argument)
            return NULL;
        arguments.items[i] = argument->type;
    }
    return method_load(machine, member, arguments);
}

/* The result is a copy of the definition's object, with a handle of the machine's. */
bool intrinsic_make_generic_method(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    uint64_t info = argument_bits(call, 0), types = argument_bits(call, 1);
    Member member;
    if (!find_member(machine, info, MEMBER_METHOD, &member) || has_constraints(&member) ||
        !arity_of(&member))
        return false;
    LoadedMethod *method = instantiate(machine, &member, types);
    if (!method)
        return false;
    uint64_t instance = object_clone(machine, info);
    machine_write_pointer(machine, object_field(machine, instance, "m_handle"),
                          machine_new_handle(machine, HANDLE_OF_METHOD, method));
    return give_bits(call, instance);
}

static LoadedMethod *method_of_info(Machine *machine, uint64_t info)
{
    if (!address_is_in_process(info))
        return machine_handle_record(machine, HANDLE_OF_METHOD,
                                     object_pointer_field(machine, info, "m_handle"));
    Member member;
    if (!find_member(machine, info, MEMBER_METHOD, &member))
        return NULL;
    uint64_t types = arity_of(&member) ? ask(machine, info, "GetGenericArguments") : 0;
    return machine_runs(machine) ? instantiate(machine, &member, types) : NULL;
}

LoadedMethod *delegate_method_by_reflection(Machine *machine, uint64_t delegate)
{
    uint64_t info = ask(machine, delegate, "get_Method");
    return info && machine_runs(machine) ? method_of_info(machine, info) : NULL;
}

static bool is_instance(Machine *machine, uint64_t object, LoadedType *type)
{
    return object && loaded_is_a(machine, loaded_type_of_object(machine, object), type);
}

static bool can_be_boxed(Machine *machine, const Type *type)
{
    return type->element != ELEMENT_BY_REF && type->element != ELEMENT_POINTER &&
           !type_is_by_ref_like(machine->session, type);
}

static bool arguments_fit(Machine *machine, TypeList parameters, uint64_t objects)
{
    if (length_of(machine, objects) != parameters.count)
        return false;
    for (uint32_t i = 0; i < parameters.count; i++) {
        if (!can_be_boxed(machine, parameters.items[i]) || type_nullable_of(parameters.items[i]))
            return false;
        LoadedType *type = type_load_whole(machine, parameters.items[i]);
        uint64_t object = item_of(machine, objects, i);
        if (object ? !is_instance(machine, object, type) : !loaded_is_reference(type))
            return false;
    }
    return true;
}

/* Where the fields of an object or of a boxed struct start, as a method's `this` has it. */
static uint64_t content_address(uint64_t object, const LoadedType *type)
{
    return object + (loaded_is_reference(type) ? 0 : BOX_CONTENT_OFFSET);
}

static uint64_t as_object(Machine *machine, LoadedType *storage, uint64_t variable)
{
    return loaded_is_reference(storage) ? machine_read_pointer(machine, variable)
                                        : box_create(machine, storage, variable);
}

static void call_with_objects(Machine *machine, LoadedMethod *method, uint64_t target,
                              uint64_t objects)
{
    TypeList parameters = method->method.signature.parameters;
    if (method->has_this)
        machine_push(machine, stack_int64(content_address(target, method->owner)));
    for (uint32_t i = 0; i < parameters.count; i++) {
        LoadedType *type = type_load_storage(machine, parameters.items[i]);
        uint64_t object = item_of(machine, objects, i);
        machine_push(machine, loaded_is_reference(type)
                                  ? stack_int64(object)
                                  : variable_load(machine, type, content_address(object, type)));
    }
    if (method->has_this && loaded_is_reference(method->owner))
        machine_call_virtual(machine, method);
    else
        machine_call(machine, method);
}

/* Gives up if the method throws, since the machine does not wrap the exception in a
 * TargetInvocationException as the runtime would. */
bool intrinsic_invoke_method(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    LoadedMethod *method = method_of_info(machine, argument_bits(call, 0));
    uint64_t target = argument_bits(call, INVOKE_TARGET);
    uint64_t objects = argument_bits(call, INVOKE_PARAMETERS);
    if (!method || !method_prepare(machine, method) ||
        !can_be_boxed(machine, method->method.signature.result) ||
        (method->has_this && !is_instance(machine, target, method->owner)) ||
        !arguments_fit(machine, method->method.signature.parameters, objects)) {
        machine_give_up(machine, "it makes a call by reflection");
        return true;
    }
    call_with_objects(machine, method, target, objects);
    if (!machine_runs(machine) && machine->state != MACHINE_GAVE_UP) {
        machine->state = MACHINE_RUNNING;
        machine_give_up(machine, "a method that it calls by reflection throws");
    }
    if (!method->result)
        return give_bits(call, 0);
    uint64_t result = machine_allocate_on_stack(machine, loaded_size(machine, method->result));
    variable_store(machine, method->result, result, machine_pop(machine));
    return give_bits(call, as_object(machine, method->result, result));
}

bool intrinsic_field_value(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    uint64_t target = argument_bits(call, 1);
    Member member;
    LoadedField *field = find_member(machine, argument_bits(call, 0), MEMBER_FIELD, &member) &&
                                 can_be_boxed(machine, member_type(machine->session, &member))
                             ? field_load(machine, &member)
                             : NULL;
    if (!field || (!member_is_static(&member) && !is_instance(machine, target, field->owner))) {
        machine_give_up(machine, "it reads a field by reflection");
        return true;
    }
    uint64_t variable = member_is_static(&member)
                            ? static_address(machine, field)
                            : content_address(target, field->owner) + field->offset;
    return give_bits(call, as_object(machine, field->storage, variable));
}
