#include "debug/interpreter/objects.h"

#include "debug/values/value.h"
#include "syntax/literal.h"

/* Variables. */

static unsigned held_size(ElementType held_as)
{
    return held_as == ELEMENT_OBJECT ? POINTER_SIZE : element_size(held_as);
}

StackValue element_load(Machine *machine, ElementType held_as, uint64_t address)
{
    unsigned size = held_size(held_as);
    uint64_t bits = machine_read(machine, address, size);
    if (held_as == ELEMENT_R4 || held_as == ELEMENT_R8)
        return stack_real(held_as == ELEMENT_R4 ? HOLDS_FLOAT32 : HOLDS_FLOAT64,
                          float_from_bits(bits, size));
    if (size == sizeof bits)
        return stack_int64(bits);
    return stack_int32(element_is_signed(held_as) ? (uint64_t)sign_extend(bits, size) : bits);
}

void element_store(Machine *machine, ElementType held_as, uint64_t address, StackValue value)
{
    uint64_t bits = held_as == ELEMENT_R4 ? value_real(held_as, value.real).bits : value.bits;
    machine_write(machine, address, bits, held_size(held_as));
}

StackValue variable_load(Machine *machine, LoadedType *type, uint64_t address)
{
    if (type->held_as != ELEMENT_VALUE_TYPE)
        return element_load(machine, type->held_as, address);
    uint32_t size = loaded_size(machine, type);
    uint64_t copy = machine_allocate_on_stack(machine, size);
    machine_copy(machine, copy, address, size);
    return (StackValue){HOLDS_STRUCT, .bits = copy};
}

void variable_store(Machine *machine, LoadedType *type, uint64_t address, StackValue value)
{
    if ((type->held_as == ELEMENT_VALUE_TYPE) != (value.holds == HOLDS_STRUCT))
        machine_give_up(machine, "its IL is invalid");
    else if (value.holds == HOLDS_STRUCT)
        machine_copy(machine, address, value.bits, loaded_size(machine, type));
    else
        element_store(machine, type->held_as, address, value);
}

/* Objects and boxes. */

static uint64_t allocate(Machine *machine, LoadedType *type, uint64_t size)
{
    uint64_t object = machine_allocate(machine, size);
    machine_write_pointer(machine, object, loaded_method_table(machine, type));
    return object;
}

static uint32_t instance_size(Machine *machine, LoadedType *type)
{
    return loaded_is_reference(type) ? loaded_layout(machine, type)->size
                                     : BOX_CONTENT_OFFSET + loaded_size(machine, type);
}

uint64_t object_create(Machine *machine, LoadedType *type)
{
    return allocate(machine, type, instance_size(machine, type));
}

uint64_t object_clone(Machine *machine, uint64_t object)
{
    LoadedType *type = loaded_type_of_object(machine, object);
    uint64_t size = type_is_array(type->type)
                        ? array_item_at(machine, object, object_length(machine, object)) - object
                        : instance_size(machine, type);
    uint64_t clone = machine_allocate(machine, size);
    machine_copy(machine, clone, object, size);
    return clone;
}

static uint32_t offset_of(Machine *machine, LoadedType *type, const char *name)
{
    const LoadedField *field = field_load_named(machine, type, name);
    return field ? field->offset : 0;
}

uint64_t object_field(Machine *machine, uint64_t object, const char *name)
{
    return object + offset_of(machine, loaded_type_of_object(machine, object), name);
}

uint64_t object_pointer_field(Machine *machine, uint64_t object, const char *name)
{
    return machine_read_pointer(machine, object_field(machine, object, name));
}

uint64_t box_create(Machine *machine, LoadedType *type, uint64_t address)
{
    if (loaded_is_reference(type))
        return machine_read_pointer(machine, address);
    if (type->nullable_of)
        return machine_read(machine, address + offset_of(machine, type, "hasValue"), 1)
                   ? box_create(machine, type->nullable_of,
                                address + offset_of(machine, type, "value"))
                   : 0;
    uint64_t box = object_create(machine, type);
    machine_copy(machine, box + BOX_CONTENT_OFFSET, address, loaded_size(machine, type));
    return box;
}

void nullable_store(Machine *machine, LoadedType *nullable, uint64_t address, uint64_t box)
{
    machine_fill(machine, address, 0, loaded_size(machine, nullable));
    if (!box)
        return;
    machine_write(machine, address + offset_of(machine, nullable, "hasValue"), true, 1);
    machine_copy(machine, address + offset_of(machine, nullable, "value"), box + BOX_CONTENT_OFFSET,
                 loaded_size(machine, nullable->nullable_of));
}

/* Strings. Each ends with a zero that its length does not count. */

uint64_t string_allocate(Machine *machine, uint64_t length)
{
    length = MINIMUM(length, OVERLAY_HEAP_LIMIT);
    uint64_t string =
        allocate(machine, machine->string, STRING_UNITS_OFFSET + (length + 1) * sizeof(uint16_t));
    machine_write(machine, string + LENGTH_OFFSET, length, sizeof(uint32_t));
    return string;
}

uint64_t string_create(Machine *machine, Span units)
{
    uint64_t string = string_allocate(machine, units.size / sizeof(uint16_t));
    machine_write_bytes(machine, string + STRING_UNITS_OFFSET, units);
    return string;
}

/* The key under which an overlay notes something. */
static Span key_of(Buffer *key, char kind, Span identity)
{
    buffer_char(key, kind);
    buffer_add(key, identity);
    return buffer_span(key);
}

static uint64_t find_noted(const Machine *machine, char kind, Span identity)
{
    CLEANUP(buffer_deinit) Buffer key = {0};
    return overlay_find(machine->memory.overlay, key_of(&key, kind, identity));
}

static uint64_t note(Machine *machine, char kind, Span identity, uint64_t address)
{
    CLEANUP(buffer_deinit) Buffer key = {0};
    map_put(&machine->memory.overlay->names, key_of(&key, kind, identity), address);
    return address;
}

enum {
    NOTE_LITERAL = 'L',
    NOTE_IS_LITERAL = 'I',
    NOTE_TYPE_OBJECT = 'T',
};

static uint64_t empty_string(Machine *machine)
{
    Member member;
    LoadedField *field =
        member_find(machine->session, machine->string->type, MEMBER_FIELD, SPAN("Empty"), &member)
            ? field_load(machine, &member)
            : NULL;
    return field ? machine_read_pointer(machine, static_address(machine, field)) : 0;
}

uint64_t string_literal(Machine *machine, Span units)
{
    uint64_t string = find_noted(machine, NOTE_LITERAL, units);
    if (string)
        return string;
    string = units.size ? string_create(machine, units) : empty_string(machine);
    note(machine, NOTE_IS_LITERAL, MAP_KEY(string), string);
    return note(machine, NOTE_LITERAL, units, string);
}

bool string_is_literal(const Machine *machine, uint64_t string)
{
    return !address_is_in_process(string) && find_noted(machine, NOTE_IS_LITERAL, MAP_KEY(string));
}

void string_read(Machine *machine, uint64_t string, uint32_t count, Buffer *units)
{
    uint32_t length = object_length(machine, string);
    machine_read_bytes(machine, string + STRING_UNITS_OFFSET,
                       MINIMUM(count, length) * sizeof(uint16_t), units);
}

/* Arrays. */

static uint32_t dimensions_of(const LoadedType *array_type)
{
    return array_type->type->element == ELEMENT_ARRAY ? array_type->type->number : 0;
}

uint32_t array_items_offset(const LoadedType *array_type)
{
    return ARRAY_SIZES_OFFSET + dimensions_of(array_type) * 2 * (uint32_t)sizeof(uint32_t);
}

uint64_t array_create(Machine *machine, LoadedType *array_type, const StackValue *sizes)
{
    uint64_t length = 1;
    for (uint32_t i = 0; i < MAXIMUM(dimensions_of(array_type), 1); i++) {
        if ((int64_t)sizes[i].bits < 0)
            machine_fault(machine, "OverflowException");
        length = MINIMUM(length * MINIMUM(sizes[i].bits, OVERLAY_HEAP_LIMIT), OVERLAY_HEAP_LIMIT);
    }
    if (!machine_runs(machine))
        return 0;
    uint64_t items_size = length * loaded_size(machine, array_type->arguments[0]);
    uint64_t array = allocate(machine, array_type, array_items_offset(array_type) + items_size);
    machine_write_pointer(machine, array + LENGTH_OFFSET, length);
    for (uint32_t i = 0; i < dimensions_of(array_type); i++)
        machine_write(machine, array + ARRAY_SIZES_OFFSET + i * sizeof(uint32_t), sizes[i].bits,
                      sizeof(uint32_t));
    return array;
}

static LoadedType *type_of_array(Machine *machine, uint64_t array)
{
    LoadedType *type = loaded_type_of_object(machine, array);
    if (!type_is_array(type->type))
        machine_give_up(machine, "its IL is invalid");
    return machine_runs(machine) ? type : NULL;
}

/* The method table has the size of an item in its first two bytes. */
uint64_t array_item_at(Machine *machine, uint64_t array, uint64_t position)
{
    const LoadedType *type = type_of_array(machine, array);
    return type ? array + array_items_offset(type) +
                      position * machine_read(machine, type->method_table, sizeof(uint16_t))
                : 0;
}

ArrayShape array_shape(Machine *machine, uint64_t array)
{
    const LoadedType *type = type_of_array(machine, array);
    uint32_t rank = type ? MINIMUM(dimensions_of(type), MOST_DIMENSIONS) : 0;
    ArrayShape shape = {MAXIMUM(rank, 1), .sizes = {object_length(machine, array)}};
    for (uint32_t i = 0; i < rank; i++) {
        uint64_t size = array + ARRAY_SIZES_OFFSET + i * sizeof(uint32_t);
        shape.sizes[i] = (uint32_t)machine_read(machine, size, sizeof(uint32_t));
        shape.lower_bounds[i] =
            (int32_t)machine_read(machine, size + rank * sizeof(uint32_t), sizeof(uint32_t));
    }
    return shape;
}

static uint64_t check_index(Machine *machine, uint64_t index, uint32_t size)
{
    if (index >= size)
        machine_fault(machine, "IndexOutOfRangeException");
    return index;
}

uint64_t vector_item(Machine *machine, uint64_t array, uint64_t index)
{
    return array_item_at(machine, array,
                         check_index(machine, index, object_length(machine, array)));
}

uint64_t array_item(Machine *machine, uint64_t array, const StackValue *indexes)
{
    ArrayShape shape = array_shape(machine, array);
    uint64_t position = 0;
    for (uint32_t i = 0; i < shape.rank; i++)
        position =
            position * shape.sizes[i] +
            check_index(machine, indexes[i].bits - (uint64_t)shape.lower_bounds[i], shape.sizes[i]);
    return array_item_at(machine, array, position);
}

void array_check_store(Machine *machine, uint64_t array, uint64_t object)
{
    const LoadedType *type = object ? type_of_array(machine, array) : NULL;
    if (type && !loaded_is_a(machine, loaded_type_of_object(machine, object), type->arguments[0]))
        machine_fault(machine, "ArrayTypeMismatchException");
}

/* System.Type. Code compares these by reference, so the process's own is used if it has one. */

static LoadedType *runtime_type(Machine *machine)
{
    return type_load_core(machine, "System", "RuntimeType", NULL);
}

static uint64_t peek_pointer(Machine *machine, uint64_t address)
{
    Span bytes =
        address_is_in_process(address) ? memory_at(&machine->memory, address, false) : (Span){0};
    return bytes.size >= POINTER_SIZE ? load_u64(bytes.data) : 0;
}

/* Finds the process's RuntimeType object through the method table's auxiliary data, which holds the
 * object or a GC handle to it. The offset and tag vary between runtime versions, so a candidate is
 * accepted only if it points back to the table. */
static uint64_t find_type_object(Machine *machine, uint64_t table)
{
    enum {
        AUXILIARY_DATA_OFFSET = 32,
        LAST_PLACE = 16,
        TAG = 1,
    };
    LoadedType *type = runtime_type(machine);
    uint64_t data = peek_pointer(machine, table + AUXILIARY_DATA_OFFSET);
    for (uint64_t place = POINTER_SIZE; data && place <= LAST_PLACE; place += POINTER_SIZE) {
        uint64_t object = peek_pointer(machine, data + place) & ~(uint64_t)TAG;
        if (object && peek_pointer(machine, object) == loaded_method_table(machine, type) &&
            peek_pointer(machine, object + offset_of(machine, type, "m_handle")) == table)
            return object;
    }
    return 0;
}

uint64_t type_object(Machine *machine, LoadedType *type)
{
    uint64_t object = find_noted(machine, NOTE_TYPE_OBJECT, MAP_KEY(type));
    if (object)
        return object;
    uint64_t table = loaded_method_table(machine, type);
    if (!(object = find_type_object(machine, table))) {
        object = object_create(machine, runtime_type(machine));
        machine_write_pointer(machine, object_field(machine, object, "m_handle"), table);
    }
    return note(machine, NOTE_TYPE_OBJECT, MAP_KEY(type), object);
}

LoadedType *type_of_type_object(Machine *machine, uint64_t object)
{
    enum {
        IS_TYPE_DESCRIPTION = 2 /* Pointers and generic parameters have no method table. */
    };
    if (!object || !type_is(loaded_type_of_object(machine, object)->type, "System", "RuntimeType"))
        return NULL;
    uint64_t table = object_pointer_field(machine, object, "m_handle");
    return table & IS_TYPE_DESCRIPTION ? NULL : loaded_type_of_table(machine, table);
}
