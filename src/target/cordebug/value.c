#include "target/cordebug/value.h"

#include <stdlib.h>

#include "base/memory.h"
#include "target/cordebug/heap.h"
#include "target/cordebug/heap_private.h"
#include "target/cordebug/process_private.h"

enum {
    HANDLE_STRONG = 1,
};

/* Finding the runtime's objects. */

ClrValue *value_create(ClrValue recipe)
{
    ClrValue *value = ARENA_NEW(&recipe.process->stop_arena, ClrValue, 1);
    *value = recipe;
    return value;
}

static void *fetch_adopted(const ClrValue *value)
{
    return com_retain(value->owner);
}

ClrValue *value_adopt(ClrProcess *process, void *object)
{
    return value_create((ClrValue){process, fetch_adopted, .owner = hold(process, object)});
}

void *value_object(ClrValue *value)
{
    if (value && value->epoch != value->process->epoch) {
        value->object = hold(value->process, value->fetch(value));
        value->target = NULL;
        value->epoch = value->process->epoch;
    }
    return value ? value->object : NULL;
}

static ElementType element_of(void *object)
{
    uint32_t element = ELEMENT_END;
    COM_CALL(VALUE_ELEMENT_TYPE, object, &element);
    return element;
}

static bool is_pointer(void *object)
{
    return element_of(object) == ELEMENT_POINTER || element_of(object) == ELEMENT_FUNCTION_POINTER;
}

/* Fails unless the object is a reference, a by-ref or a pointer. */
static bool read_reference(void *object, uint64_t *address)
{
    COM_LOCAL reference = com_query(object, INTERFACE_REFERENCE);
    return COM_SUCCEEDS(REFERENCE_ADDRESS, reference, address);
}

/* What a reference leads to; or the object itself, if it is none, is null or is a pointer. */
static void *follow(ClrProcess *process, void *object)
{
    uint64_t address = 0;
    if (!read_reference(object, &address) || !address || is_pointer(object))
        return object;
    COM_LOCAL reference = com_query(object, INTERFACE_REFERENCE);
    void *target = NULL;
    COM_CALL(REFERENCE_FOLLOW, reference, &target);
    return hold(process, target);
}

void *value_variable(ClrValue *value)
{
    void *object = value_object(value);
    return object && element_of(object) == ELEMENT_BY_REF ? follow(value->process, object) : object;
}

void *value_target(ClrValue *value)
{
    if (!value_object(value))
        return NULL;
    if (!value->target) {
        value->target = follow(value->process, value_variable(value));
        COM_LOCAL box = com_query(value->target, INTERFACE_BOX);
        void *boxed = NULL;
        if (box) {
            COM_CALL(BOX_CONTENT, box, &boxed);
            value->target = hold(value->process, com_query(boxed, INTERFACE_VALUE));
            com_release(boxed);
        }
    }
    return value->target;
}

void *heap_object(ClrProcess *process, uint64_t address, ComInterface interface)
{
    COM_LOCAL heap = com_query(process->controller, INTERFACE_PROCESS5);
    COM_LOCAL object = NULL;
    COM_CALL(PROCESS5_OBJECT, heap, address, &object);
    return com_query(object, interface);
}

/* Reading. */

static uint32_t size_of(void *object)
{
    uint32_t size = 0;
    COM_CALL(VALUE_SIZE, object, &size);
    return size;
}

static ClrShape read_content(void *target, ClrContent *content)
{
    uint64_t address = 0;
    if (read_reference(target, &address)) {
        memcpy(content->bytes, &address, sizeof address);
        return is_pointer(target) ? CLR_PLAIN : CLR_NULL;
    }
    COM_LOCAL array = com_query(target, INTERFACE_ARRAY);
    if (COM_SUCCEEDS(ARRAY_COUNT, array, &content->length))
        return CLR_ARRAY;
    if (element_of(target) == ELEMENT_CLASS || element_of(target) == ELEMENT_OBJECT)
        return CLR_OBJECT;
    COM_LOCAL plain = com_query(target, INTERFACE_PLAIN_VALUE);
    return plain && (size_of(target) > sizeof content->bytes ||
                     COM_SUCCEEDS(PLAIN_VALUE_READ, plain, content->bytes))
               ? CLR_PLAIN
               : CLR_UNAVAILABLE;
}

/* The runtime's library copies all of a string as soon as a reference to it is followed, so strings
 * are read from memory instead. */
static bool refers_to_string(void *variable, uint64_t *address)
{
    return read_reference(variable, address) && *address && element_of(variable) == ELEMENT_STRING;
}

static ClrShape read_string_length(ClrProcess *process, uint64_t string, ClrContent *content)
{
    CLEANUP(buffer_deinit) Buffer length = {0};
    if (!clr_read_memory(process, string + LENGTH_OFFSET, sizeof content->length, &length))
        return CLR_UNAVAILABLE;
    content->length = load_u32(length.data);
    return CLR_STRING;
}

ClrContent clr_value_content(ClrValue *value)
{
    uint64_t string = 0;
    bool is_string = refers_to_string(value_variable(value), &string);
    void *target = is_string ? value_variable(value) : value_target(value), *type = NULL;
    COM_LOCAL typed = com_query(target, INTERFACE_VALUE2);
    if (!COM_SUCCEEDS(VALUE2_EXACT_TYPE, typed, &type))
        return (ClrContent){0};
    ClrContent content = {.type = hold(value->process, type)};
    content.shape = is_string ? read_string_length(value->process, string, &content)
                              : read_content(target, &content);
    return content;
}

uint64_t clr_value_address(ClrValue *value)
{
    void *variable = value_variable(value);
    uint64_t address = 0;
    if (!read_reference(variable, &address))
        COM_CALL(VALUE_ADDRESS, variable, &address);
    return address;
}

static uint64_t address_of(void *object)
{
    uint64_t address = 0;
    COM_CALL(VALUE_ADDRESS, object, &address);
    return address;
}

uint64_t clr_variable_address(ClrValue *value)
{
    return address_of(value_variable(value));
}

uint64_t clr_content_address(ClrValue *value)
{
    uint64_t box = 0;
    return clr_value_is_reference(value) && read_reference(value_variable(value), &box) && !box
               ? 0
               : address_of(value_target(value));
}

bool clr_value_bytes(ClrValue *value, Buffer *bytes)
{
    void *target = value_target(value);
    COM_LOCAL plain = com_query(target, INTERFACE_PLAIN_VALUE);
    return plain && COM_SUCCEEDS(PLAIN_VALUE_READ, plain, buffer_extend(bytes, size_of(target)));
}

void clr_string_read(ClrValue *string, uint32_t count, Buffer *units)
{
    uint32_t size = count * (uint32_t)sizeof(uint16_t);
    if (count && !clr_read_memory(string->process, clr_value_address(string) + STRING_UNITS_OFFSET,
                                  size, units))
        buffer_fill(units, 0, size);
}

ArrayShape clr_array_shape(ClrValue *array)
{
    COM_LOCAL object = com_query(value_target(array), INTERFACE_ARRAY);
    ArrayShape shape = {0};
    if (!COM_SUCCEEDS(ARRAY_RANK, object, &shape.rank) || shape.rank > MOST_DIMENSIONS ||
        !COM_SUCCEEDS(ARRAY_DIMENSIONS, object, shape.rank, shape.sizes))
        return (ArrayShape){.rank = 1};
    /* This fails for an array that has no bounds of its own, and those start at 0. */
    COM_CALL(ARRAY_LOWER_BOUNDS, object, shape.rank, shape.lower_bounds);
    return shape;
}

/* The parts of a value. */

static ClrValue *part_of(ClrValue *parent, void *(*fetch)(const ClrValue *), void *owner,
                         uint64_t index)
{
    return parent ? value_create(
                        (ClrValue){parent->process, fetch, parent, .owner = owner, .index = index})
                  : NULL;
}

static void *fetch_element(const ClrValue *value)
{
    COM_LOCAL array = com_query(value_target(value->parent), INTERFACE_ARRAY);
    void *object = NULL;
    return COM_SUCCEEDS(ARRAY_ELEMENT, array, (uint32_t)value->index, &object) ? object : NULL;
}

ClrValue *clr_array_element(ClrValue *array, uint32_t position)
{
    return part_of(array, fetch_element, NULL, position);
}

/* Following a pointer also makes the runtime read it again. Gives a reference, or null. */
static void *follow_to(ClrProcess *process, void *pointer, uint64_t target)
{
    uint64_t address = 0;
    size_t written = 0;
    void *object = NULL;
    if (COM_SUCCEEDS(VALUE_ADDRESS, pointer, &address) && address &&
        COM_SUCCEEDS(PROCESS_WRITE_MEMORY, process->controller, address, sizeof target, &target,
                     &written))
        COM_CALL(REFERENCE_FOLLOW, pointer, &object);
    return object;
}

/* The runtime makes a value of any type only by following a pointer that is in the process. So the
 * pointer is moved to the item for that moment, and put back. */
static void *fetch_neighbour(const ClrValue *value)
{
    COM_LOCAL pointer = com_query(value_object(value->parent), INTERFACE_REFERENCE);
    COM_LOCAL first = NULL;
    uint64_t address = 0, ignored;
    if (!COM_SUCCEEDS(REFERENCE_FOLLOW, pointer, &first) || !read_reference(pointer, &address))
        return NULL;
    if (!value->index)
        return com_retain(first);
    uint64_t size = read_reference(first, &ignored) ? sizeof address : size_of(first);
    void *item = follow_to(value->process, pointer, address + value->index * size);
    com_release(follow_to(value->process, pointer, address));
    return item;
}

ClrValue *clr_pointer_element(ClrValue *pointer, int64_t index)
{
    return part_of(pointer, fetch_neighbour, NULL, (uint64_t)index);
}

ClrValue *clr_object_at(ClrProcess *process, uint64_t address)
{
    COM_LOCAL keeper = heap_object(process, address, INTERFACE_HEAP_VALUE2);
    void *handle = NULL;
    return COM_SUCCEEDS(HEAP_VALUE2_CREATE_HANDLE, keeper, HANDLE_STRONG, &handle)
               ? value_adopt(process, com_retain(com_pool_add(&process->handles, handle)))
               : NULL;
}

ClrValue *clr_inline_element(ClrValue *first, uint32_t index, ClrContent *content)
{
    *content = (ClrContent){0};
    if (!first)
        return NULL;
    bool is_reference = clr_value_is_reference(first);
    uint64_t address = 0;
    uint32_t size = is_reference ? sizeof address : size_of(value_object(first));
    size_t count = 0;
    *content = is_reference ? (ClrContent){.shape = CLR_NULL} : clr_value_content(first);
    if (size > CLR_SMALL_SIZE || !COM_SUCCEEDS(VALUE_ADDRESS, value_object(first), &address) ||
        !COM_SUCCEEDS(PROCESS_READ_MEMORY, first->process->controller,
                      address + (uint64_t)index * size, size, content->bytes, &count))
        *content = (ClrContent){0};
    if (!is_reference || !load_u64(content->bytes))
        return NULL;
    ClrValue *object = clr_object_at(first->process, load_u64(content->bytes));
    *content = clr_value_content(object);
    return object;
}

static void *fetch_field(const ClrValue *value)
{
    COM_LOCAL parent = com_query(value_target(value->parent), INTERFACE_OBJECT);
    COM_LOCAL definition = NULL;
    void *object = NULL;
    return COM_SUCCEEDS(MODULE_CLASS, value->owner, (Token)(value->index >> 32), &definition) &&
                   COM_SUCCEEDS(OBJECT_FIELD, parent, definition, (Token)value->index, &object)
               ? object
               : NULL;
}

ClrValue *clr_object_field(ClrValue *object, ClrModule *module, Token owner, Token field)
{
    return part_of(object, fetch_field, module, (uint64_t)owner << 32 | field);
}

static void *fetch_static(const ClrValue *value)
{
    void *frame = frame_object(value->frame), *object = NULL;
    return COM_SUCCEEDS(TYPE_STATIC_FIELD, value->owner, (Token)value->index, frame, &object)
               ? object
               : NULL;
}

ClrValue *clr_static_field(ClrProcess *process, ClrType *owner, Token field, const ClrFrame *frame)
{
    return value_create(
        (ClrValue){process, fetch_static, .frame = frame, .owner = owner, .index = field});
}

/* Writing. Other values may hold copies of what changes, so all are fetched again. */

static bool finish_writing(ClrValue *value, ComResult result, Error *error)
{
    if (!value_object(value))
        return FAIL(error, "cannot set a value that is unavailable");
    value->process->epoch++;
    return com_check(result, "set the value", error);
}

static ComResult write_bytes(void *object, Span bytes)
{
    COM_LOCAL plain = com_query(object, INTERFACE_PLAIN_VALUE);
    return size_of(object) <= bytes.size ? COM_CALL(PLAIN_VALUE_WRITE, plain, bytes.data)
                                         : COM_NO_INTERFACE;
}

bool clr_value_write(ClrValue *value, const uint8_t bytes[CLR_SMALL_SIZE], Error *error)
{
    void *target = value_target(value);
    COM_LOCAL pointer = is_pointer(target) ? com_query(target, INTERFACE_REFERENCE) : NULL;
    return finish_writing(value,
                          pointer ? COM_CALL(REFERENCE_SET_ADDRESS, pointer, load_u64(bytes))
                                  : write_bytes(target, span_make(bytes, CLR_SMALL_SIZE)),
                          error);
}

bool clr_value_copy(ClrValue *value, ClrValue *source, Error *error)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    return finish_writing(value,
                          clr_value_bytes(source, &bytes)
                              ? write_bytes(value_target(value), buffer_span(&bytes))
                              : COM_UNAVAILABLE,
                          error);
}

bool clr_value_is_reference(ClrValue *value)
{
    uint64_t address;
    return read_reference(value_variable(value), &address) && !is_pointer(value_variable(value));
}

bool clr_value_is_null_by_ref(ClrValue *value)
{
    uint64_t address;
    return element_of(value_object(value)) == ELEMENT_BY_REF &&
           read_reference(value_object(value), &address) && !address;
}

bool clr_value_refer(ClrValue *variable, ClrValue *object, Error *error)
{
    if (object && !clr_value_is_reference(object))
        return FAIL(error, "the new value is unavailable");
    uint64_t address = clr_value_address(object);
    COM_LOCAL reference = com_query(value_variable(variable), INTERFACE_REFERENCE);
    return finish_writing(variable, COM_CALL(REFERENCE_SET_ADDRESS, reference, address), error);
}

/* Keeping. */

struct ClrKept {
    ClrContent content;
    void *handle;
};

ClrKept *clr_kept_create(ClrValue *value)
{
    ClrKept kept = {clr_value_content(value), NULL};
    if (kept.content.shape == CLR_UNAVAILABLE)
        return NULL;
    COM_LOCAL object =
        com_query(follow(value->process, value_variable(value)), INTERFACE_HEAP_VALUE2);
    if (object ? !COM_SUCCEEDS(HEAP_VALUE2_CREATE_HANDLE, object, HANDLE_STRONG, &kept.handle)
               : size_of(value_target(value)) > CLR_SMALL_SIZE)
        return NULL;
    com_retain(kept.content.type);
    return memcpy(memory_allocate(1, sizeof kept), &kept, sizeof kept);
}

void clr_kept_destroy(ClrKept *kept)
{
    if (!kept)
        return;
    COM_CALL(HANDLE_DISPOSE, kept->handle);
    com_release(kept->handle);
    com_release(kept->content.type);
    free(kept);
}

ClrValue *clr_kept_value(ClrProcess *process, const ClrKept *kept, ClrContent *content)
{
    *content = kept->content;
    return kept->handle ? value_adopt(process, com_retain(kept->handle)) : NULL;
}
