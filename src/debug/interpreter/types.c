#include "debug/interpreter/types.h"

#include "debug/interpreter/objects.h"
#include "debug/session/session_private.h"
#include "debug/values/type_text.h"
#include "target/heap.h"

enum {
    DEEPEST_TYPE = 64,           /* Generic code can make ever larger types. */
    TABLE_HAS_ITEMS = INT32_MIN, /* Flags of a method table, above the size of an array's item. */
    TABLE_HAS_REFERENCES = 0x01000000,
};

static ElementType held_as(Session *session, const Type *type)
{
    ElementType of_enum = type_enum_element(session, type);
    ElementType element = of_enum ? of_enum : type->element;
    if (element == ELEMENT_POINTER || element == ELEMENT_U || element == ELEMENT_I)
        return ELEMENT_I8;
    if (element_size(element))
        return element;
    return type_is_value(type) ? ELEMENT_VALUE_TYPE : ELEMENT_OBJECT;
}

static LoadedType *create(Machine *machine, const Type *type, Definition definition,
                          LoadedType **arguments)
{
    Session *session = machine->session;
    TypeList list = type_list_create(&session->arena, type->arguments.count);
    for (uint32_t i = 0; i < list.count; i++)
        list.items[i] = arguments[i]->type;
    if (type->module)
        type = type_of_definition(session, definition, list);
    else if (list.count)
        type = type_around(&session->arena, type->element, list.items[0], type->number);
    LoadedType *loaded = ARENA_NEW(&machine->arena, LoadedType, 1);
    *loaded = (LoadedType){type, definition, arguments, held_as(session, type),
                           .nullable_of = type_nullable_of(type) ? arguments[0] : NULL};
    return loaded;
}

/* Two types are the same if they have the same definition or shape, and the same arguments. */
static LoadedType *intern(Machine *machine, const Type *type, Definition definition)
{
    CLEANUP(buffer_deinit) Buffer key = {0};
    buffer_u64(&key, type->module ? (uintptr_t)definition.module : type->element);
    buffer_u32(&key, type->module ? definition.row : type->number);
    size_t head = key.size;
    for (uint32_t i = 0; i < type->arguments.count; i++)
        buffer_u64(&key, (uintptr_t)type_load_whole(machine, type->arguments.items[i]));
    LoadedType *loaded = map_get_pointer(&machine->types, buffer_span(&key));
    if (loaded || !machine_runs(machine))
        return loaded;
    LoadedType **arguments = ARENA_NEW(&machine->arena, LoadedType *, type->arguments.count + 1);
    memcpy(arguments, key.data + head, key.size - head);
    loaded = create(machine, type, definition, arguments);
    return map_insert(&machine->types, buffer_span(&key))->pointer = loaded;
}

LoadedType *type_load_whole(Machine *machine, const Type *type)
{
    Session *session = machine->session;
    Definition definition = type_definition(session, type);
    bool is_pointer = type && (type->element == ELEMENT_POINTER || type->element == ELEMENT_BY_REF);
    LoadedType *loaded = NULL;
    if (++machine->loader_depth <= DEEPEST_TYPE && type && (definition.row || is_pointer))
        loaded = intern(machine, type, definition);
    machine->loader_depth--;
    if (!loaded)
        machine_give_up(machine, "the type %s is not known", type_text(&session->arena, type));
    return loaded ? loaded : machine->object;
}

LoadedType *type_load_storage(Machine *machine, const Type *type)
{
    if (type && type->element == ELEMENT_POINTER)
        return machine->native_int;
    bool is_variable = type && (type->element == ELEMENT_TYPE_VARIABLE ||
                                type->element == ELEMENT_METHOD_VARIABLE);
    return type_is_value(type) || is_variable ? type_load_whole(machine, type) : machine->object;
}

LoadedType *type_load_core(Machine *machine, const char *space, const char *name,
                           const LoadedType *argument)
{
    Session *session = machine->session;
    TypeList arguments = type_list_create(&session->arena, argument != NULL);
    arguments.items[0] = argument ? argument->type : NULL;
    Definition definition = definition_in_core(session, space, name);
    return type_load_whole(machine, type_of_definition(session, definition, arguments));
}

LoadedType *type_load_vector(Machine *machine, const LoadedType *element)
{
    return type_load_whole(machine,
                           type_around(&machine->session->arena, ELEMENT_VECTOR, element->type, 1));
}

/* These are made even without a core library, since they stand in for what cannot be loaded. */
static LoadedType *load_primitive(Machine *machine, ElementType element)
{
    const Type *type = type_primitive(element);
    return intern(machine, type, type_definition(machine->session, type));
}

void types_load_basics(Machine *machine)
{
    machine->object = load_primitive(machine, ELEMENT_OBJECT);
    machine->string = load_primitive(machine, ELEMENT_STRING);
    machine->native_int = load_primitive(machine, ELEMENT_I);
    machine->core_library = machine->object->definition.module;
}

/* Relations. */

LoadedType *loaded_base(Machine *machine, LoadedType *type)
{
    const Type *base = type->base ? NULL : type_base(machine->session, type->type);
    LoadedType *loaded = base ? type_load_whole(machine, base) : type->base;
    if (machine_runs(machine))
        type->base = loaded;
    return type->base;
}

uint32_t loaded_flags(const LoadedType *type)
{
    Definition definition = type->definition;
    return definition.row ? metadata_number(definition.metadata, TYPE_DEF_FLAGS, definition.row)
                          : 0;
}

bool loaded_has_attribute(const LoadedType *type, const char *name)
{
    return type->definition.row &&
           metadata_find_attribute(type->definition.metadata, definition_token(type->definition),
                                   "System.Runtime.CompilerServices", name);
}

/* Arrays of integers or enums are compatible if their elements have one size (ECMA-335 I.8.7.1). */
static bool are_alike_integer_arrays(const LoadedType *type, const LoadedType *other)
{
    if (!type_is_array(type->type) || type->type->element != other->type->element ||
        type->type->number != other->type->number)
        return false;
    ElementType ours = type->arguments[0]->held_as, theirs = other->arguments[0]->held_as;
    return ours >= ELEMENT_I1 && ours <= ELEMENT_U8 && ours / 2 == theirs / 2;
}

/* For example, an int[] is an IList<uint>, because a uint[] is. */
static bool has_interface_of_alike_array(Machine *machine, const LoadedType *type,
                                         const LoadedType *other)
{
    if (type->type->element != ELEMENT_VECTOR || type_is_array(other->type) ||
        other->type->arguments.count != 1 || !element_size(other->arguments[0]->held_as))
        return false;
    const LoadedType *alike = type_load_vector(machine, other->arguments[0]);
    return are_alike_integer_arrays(type, alike) &&
           type_is_a(machine->session, alike->type, other->type);
}

bool loaded_is_a(Machine *machine, LoadedType *type, LoadedType *other)
{
    enum {
        NO = 1,
        YES
    };
    if (type == other || other == machine->object)
        return true;
    const LoadedType *pair[] = {type, other};
    MapEntry *known = map_insert(&machine->casts, MAP_KEY(pair));
    if (!known->value)
        known->value = are_alike_integer_arrays(type, other) ||
                               has_interface_of_alike_array(machine, type, other) ||
                               type_is_a(machine->session, type->type, other->type)
                           ? YES
                           : NO;
    return known->value == YES;
}

/* Method tables. */

/* The flags and the base size of an array's method table, which the framework reads. */
static Span array_table_start(Machine *machine, LoadedType *array)
{
    LoadedType *item = array->arguments[0];
    bool has_references = loaded_is_reference(item) || loaded_layout(machine, item)->has_references;
    uint32_t words[] = {(uint32_t)TABLE_HAS_ITEMS | (has_references ? TABLE_HAS_REFERENCES : 0) |
                            loaded_size(machine, item),
                        POINTER_SIZE + array_items_offset(array)};
    return arena_copy(&machine->arena, MAP_KEY(words));
}

uint64_t loaded_method_table(Machine *machine, LoadedType *type)
{
    if (type->method_table)
        return type->method_table;
    uint64_t table = target_type_method_table(type_to_runtime(machine->session, type->type));
    if (!table && type_is_array(type->type))
        type->method_table_start = array_table_start(machine, type);
    type->method_table = table ? table : machine_new_handle(machine, HANDLE_OF_TYPE, type);
    map_insert(&machine->types_by_table, MAP_KEY(type->method_table))->pointer = type;
    return type->method_table;
}

/* A layout that was worked out for a type that seemed not to be loaded may not be the runtime's. */
static LoadedType *adopt_table(Machine *machine, uint64_t table, const Type *its_type)
{
    Session *session = machine->session;
    LoadedType *type = type_load_whole(machine, its_type);
    if (type->method_table && type->method_table != table && !type_is_array(type->type))
        machine_give_up(machine, "the runtime's layout of %s is not known",
                        type_text(&session->arena, type->type));
    if (machine_runs(machine)) {
        type->method_table = table;
        map_insert(&machine->types_by_table, MAP_KEY(table))->pointer = type;
    }
    return type;
}

static bool is_closed(const Type *type)
{
    for (uint32_t i = 0; type && i < type->arguments.count; i++)
        if (!is_closed(type->arguments.items[i]))
            return false;
    return type && (type->module || type->arguments.count || type_keyword(type));
}

LoadedType *loaded_type_of_table(Machine *machine, uint64_t table)
{
    Session *session = machine->session;
    LoadedType *known = map_get_pointer(&machine->types_by_table, MAP_KEY(table));
    if (known || !machine_runs(machine) || !address_is_in_process(table))
        return known;
    const Type *type =
        type_from_runtime(session, target_type_of_method_table(session->target, table));
    return is_closed(type) ? adopt_table(machine, table, type) : NULL;
}

LoadedType *loaded_type_of_object(Machine *machine, uint64_t object)
{
    uint64_t table = machine_read_pointer(machine, object);
    if (table == loaded_method_table(machine, machine->string))
        return machine->string;
    LoadedType *type = map_get_pointer(&machine->types_by_table, MAP_KEY(table));
    if (type || !machine_runs(machine))
        return type ? type : machine->object;
    Session *session = machine->session;
    TargetType *exact =
        address_is_in_process(object) ? target_type_of_object(session->target, object) : NULL;
    return adopt_table(machine, table, type_from_runtime(session, exact));
}
