/* The intrinsics that ask about types. Each declines for a System.Type that is not the runtime's.
 */
#include "base/unicode.h"
#include "debug/interpreter/execute.h"
#include "debug/interpreter/intrinsics.h"
#include "debug/interpreter/objects.h"
#include "debug/session/session_private.h"

static LoadedType *type_argument(const IntrinsicCall *call, unsigned index)
{
    return type_of_type_object(call->machine, argument_bits(call, index));
}

bool intrinsic_get_type(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    return give_bits(call,
                     type_object(machine, loaded_type_of_object(machine, argument_bits(call, 0))));
}

bool intrinsic_type_from_handle(IntrinsicCall *call)
{
    return give_bits(call, machine_read_pointer(call->machine, argument_bits(call, 0)));
}

bool intrinsic_is_value_type(IntrinsicCall *call)
{
    const LoadedType *type = type_argument(call, 0);
    return type && type->definition.row && give_bits(call, !loaded_is_reference(type));
}

static bool is_primitive(const LoadedType *type)
{
    return type_keyword(type->type) && element_size(type->held_as);
}

bool intrinsic_is_primitive(IntrinsicCall *call)
{
    const LoadedType *type = type_argument(call, 0);
    return type && give_bits(call, is_primitive(type));
}

bool intrinsic_is_enum(IntrinsicCall *call)
{
    const LoadedType *type = type_argument(call, 0);
    return type && give_bits(call, loaded_is_enum(type));
}

bool intrinsic_underlying_type(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    const LoadedType *type = type_argument(call, 0);
    const Type *number =
        type ? type_primitive(type_enum_element(machine->session, type->type)) : NULL;
    return number && give_bits(call, type_object(machine, type_load_whole(machine, number)));
}

bool intrinsic_is_assignable_from(IntrinsicCall *call)
{
    LoadedType *to = type_argument(call, 0), *from = type_argument(call, 1);
    return to && from &&
           give_bits(call, to->nullable_of == from || loaded_is_a(call->machine, from, to));
}

/* Declines arrays and names with characters that reflection escapes, as their Name differs from the
 * metadata's. */
bool intrinsic_type_name(IntrinsicCall *call)
{
    const LoadedType *type = type_argument(call, 0);
    if (!type || !type->definition.row || type_is_array(type->type))
        return false;
    Span name = metadata_string(type->definition.metadata, TYPE_DEF_NAME, type->definition.row);
    CLEANUP(buffer_deinit) Buffer units = {0};
    return name.size && !strpbrk((const char *)name.data, ",+&*[]\\.") &&
           utf8_to_utf16(&units, name) &&
           give_bits(call, string_create(call->machine, buffer_span(&units)));
}

/* It is asked of a boxed enum, of its type, or of its method table. */
bool intrinsic_enum_element(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    const LoadedMethod *method = call->method;
    const LoadedType *type =
        method->has_this ? loaded_type_of_object(machine, argument_bits(call, 0))
        : method->method.signature.parameters.items[0]->element == ELEMENT_POINTER
            ? loaded_type_of_table(machine, argument_bits(call, 0))
            : type_argument(call, 0);
    return type && give_bits(call, type_enum_element(machine->session, type->type));
}

bool intrinsic_has_references(IntrinsicCall *call)
{
    LoadedType *type = intrinsic_type_argument(call, 0);
    return give_bits(call, loaded_is_reference(type) ||
                               loaded_layout(call->machine, type)->has_references);
}

bool intrinsic_is_bitwise_equatable(IntrinsicCall *call)
{
    ElementType held_as = intrinsic_type_argument(call, 0)->held_as;
    return give_bits(call, held_as >= ELEMENT_BOOLEAN && held_as <= ELEMENT_U8);
}

/* Creates an instance of the first argument's generic type, with the other arguments as its type
 * arguments. */
bool intrinsic_create_other_instance(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    const LoadedType *model = type_argument(call, 0);
    TypeList arguments =
        type_list_create(&machine->session->arena, call->method->argument_count - 1);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const LoadedType *argument = type_argument(call, i + 1);
        arguments.items[i] = argument ? argument->type : NULL;
    }
    if (!model)
        return false;
    LoadedType *type = type_load_whole(
        machine, type_of_definition(machine->session, model->definition, arguments));
    machine_construct(machine, method_load_named(machine, type, ".ctor", ""));
    return give(call, machine_pop(machine));
}

/* Comparer<T>.Default and EqualityComparer<T>.Default, which the framework chooses by reflection.
 */
bool intrinsic_default_comparer(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    LoadedType *type = type_argument(call, 0);
    if (!type)
        return false;
    bool orders = method_is_named(call->method, "CreateDefaultComparer");
    LoadedType *own_way =
        type_load_core(machine, "System", orders ? "IComparable`1" : "IEquatable`1", type);
    const char *kind = loaded_is_a(machine, type, own_way) ? "Generic"
                       : type->nullable_of                 ? "Nullable"
                       : loaded_is_enum(type)              ? "Enum"
                                                           : "Object";
    const char *name =
        arena_format(&machine->arena, "%s%sComparer`1", kind, orders ? "" : "Equality");
    LoadedType *comparer = type_load_core(machine, "System.Collections.Generic", name,
                                          type->nullable_of ? type->nullable_of : type);
    return give_bits(call, object_create(machine, comparer));
}
