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

static ICorDebugValue *fetch_adopted(const ClrValue *value)
{
    return com_retain(value->adopted);
}

ClrValue *value_adopt(ClrProcess *process, ICorDebugValue *object)
{
    return value_create((ClrValue){process, fetch_adopted, .adopted = hold(process, object)});
}

ICorDebugValue *value_object(ClrValue *value)
{
    if (value && value->epoch != value->process->epoch) {
        value->object = hold(value->process, value->fetch(value));
        value->target = NULL;
        value->epoch = value->process->epoch;
    }
    return value ? value->object : NULL;
}

static ElementType element_of(ICorDebugValue *object)
{
    uint32_t element = ELEMENT_END;
    COM_CALL(ICorDebugValue, GetType, object, &element);
    return element;
}

static bool is_pointer(ICorDebugValue *object)
{
    return element_of(object) == ELEMENT_POINTER || element_of(object) == ELEMENT_FUNCTION_POINTER;
}

/* Fails unless the object is a reference, a by-ref or a pointer. */
static bool read_reference(ICorDebugValue *object, uint64_t *address)
{
    COM_LOCAL ICorDebugReferenceValue *reference = COM_QUERY(ICorDebugReferenceValue, object);
    return COM_SUCCEEDS(ICorDebugReferenceValue, GetValue, reference, address);
}

/* What a reference leads to; or the object itself, if it is none, is null or is a pointer. */
static ICorDebugValue *follow(ClrProcess *process, ICorDebugValue *object)
{
    uint64_t address = 0;
    if (!read_reference(object, &address) || !address || is_pointer(object))
        return object;
    COM_LOCAL ICorDebugReferenceValue *reference = COM_QUERY(ICorDebugReferenceValue, object);
    ICorDebugValue *target = NULL;
    COM_CALL(ICorDebugReferenceValue, Dereference, reference, &target);
    return hold(process, target);
}

ICorDebugValue *value_variable(ClrValue *value)
{
    ICorDebugValue *object = value_object(value);
    return object && element_of(object) == ELEMENT_BY_REF ? follow(value->process, object) : object;
}

ICorDebugValue *value_target(ClrValue *value)
{
    if (!value_object(value))
        return NULL;
    if (!value->target) {
        value->target = follow(value->process, value_variable(value));
        COM_LOCAL ICorDebugBoxValue *box = COM_QUERY(ICorDebugBoxValue, value->target);
        ICorDebugObjectValue *boxed = NULL;
        if (box) {
            COM_CALL(ICorDebugBoxValue, GetObject, box, &boxed);
            value->target = hold(value->process, COM_QUERY(ICorDebugValue, boxed));
            com_release(boxed);
        }
    }
    return value->target;
}

ICorDebugObjectValue *heap_object(ClrProcess *process, uint64_t address)
{
    COM_LOCAL ICorDebugProcess5 *heap = COM_QUERY(ICorDebugProcess5, process->controller);
    ICorDebugObjectValue *object = NULL;
    COM_CALL(ICorDebugProcess5, GetObject, heap, address, &object);
    return object;
}

/* Reading. */

static uint32_t size_of(ICorDebugValue *object)
{
    uint32_t size = 0;
    COM_CALL(ICorDebugValue, GetSize, object, &size);
    return size;
}

static ClrShape read_content(ICorDebugValue *target, ClrContent *content)
{
    uint64_t address = 0;
    if (read_reference(target, &address)) {
        memcpy(content->bytes, &address, sizeof address);
        return is_pointer(target) ? CLR_PLAIN : CLR_NULL;
    }
    COM_LOCAL ICorDebugArrayValue *array = COM_QUERY(ICorDebugArrayValue, target);
    if (COM_SUCCEEDS(ICorDebugArrayValue, GetCount, array, &content->length))
        return CLR_ARRAY;
    if (element_of(target) == ELEMENT_CLASS || element_of(target) == ELEMENT_OBJECT)
        return CLR_OBJECT;
    COM_LOCAL ICorDebugGenericValue *plain = COM_QUERY(ICorDebugGenericValue, target);
    return plain && (size_of(target) > sizeof content->bytes ||
                     COM_SUCCEEDS(ICorDebugGenericValue, GetValue, plain, content->bytes))
               ? CLR_PLAIN
               : CLR_UNAVAILABLE;
}

/* The runtime's library copies all of a string as soon as a reference to it is followed, so strings
 * are read from memory instead. */
static bool refers_to_string(ICorDebugValue *variable, uint64_t *address)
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
    ICorDebugValue *target = is_string ? value_variable(value) : value_target(value);
    ICorDebugType *type = NULL;
    COM_LOCAL ICorDebugValue2 *typed = COM_QUERY(ICorDebugValue2, target);
    if (!COM_SUCCEEDS(ICorDebugValue2, GetExactType, typed, &type))
        return (ClrContent){0};
    ClrContent content = {.type = hold(value->process, type)};
    content.shape = is_string ? read_string_length(value->process, string, &content)
                              : read_content(target, &content);
    return content;
}

uint64_t clr_value_address(ClrValue *value)
{
    ICorDebugValue *variable = value_variable(value);
    uint64_t address = 0;
    if (!read_reference(variable, &address))
        COM_CALL(ICorDebugValue, GetAddress, variable, &address);
    return address;
}

static uint64_t address_of(ICorDebugValue *object)
{
    uint64_t address = 0;
    COM_CALL(ICorDebugValue, GetAddress, object, &address);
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
    ICorDebugValue *target = value_target(value);
    COM_LOCAL ICorDebugGenericValue *plain = COM_QUERY(ICorDebugGenericValue, target);
    return plain && COM_SUCCEEDS(ICorDebugGenericValue, GetValue, plain,
                                 buffer_extend(bytes, size_of(target)));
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
    COM_LOCAL ICorDebugArrayValue *object = COM_QUERY(ICorDebugArrayValue, value_target(array));
    ArrayShape shape = {0};
    if (!COM_SUCCEEDS(ICorDebugArrayValue, GetRank, object, &shape.rank) ||
        shape.rank > MOST_DIMENSIONS ||
        !COM_SUCCEEDS(ICorDebugArrayValue, GetDimensions, object, shape.rank, shape.sizes))
        return (ArrayShape){.rank = 1};
    /* This fails for an array that has no bounds of its own, and those start at 0. */
    COM_CALL(ICorDebugArrayValue, GetBaseIndicies, object, shape.rank, shape.lower_bounds);
    return shape;
}

/* The parts of a value. */

static ClrValue *part_of(ClrValue *parent, ICorDebugValue *(*fetch)(const ClrValue *),
                         ClrModule *module, uint64_t index)
{
    return parent ? value_create((ClrValue){parent->process, fetch, parent, .module = module,
                                            .index = index})
                  : NULL;
}

static ICorDebugValue *fetch_element(const ClrValue *value)
{
    COM_LOCAL ICorDebugArrayValue *array =
        COM_QUERY(ICorDebugArrayValue, value_target(value->parent));
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugArrayValue, GetElementAtPosition, array, (uint32_t)value->index,
                        &object)
               ? object
               : NULL;
}

ClrValue *clr_array_element(ClrValue *array, uint32_t position)
{
    return part_of(array, fetch_element, NULL, position);
}

/* Following a pointer also makes the runtime read it again. Gives a reference, or null. */
static ICorDebugValue *follow_to(ClrProcess *process, ICorDebugReferenceValue *pointer,
                                 uint64_t target)
{
    uint64_t address = 0;
    size_t written = 0;
    ICorDebugValue *object = NULL;
    if (COM_SUCCEEDS(ICorDebugValue, GetAddress, pointer, &address) && address &&
        COM_SUCCEEDS(ICorDebugProcess, WriteMemory, process->controller, address, sizeof target,
                     &target, &written))
        COM_CALL(ICorDebugReferenceValue, Dereference, pointer, &object);
    return object;
}

/* The runtime makes a value of any type only by following a pointer that is in the process. So the
 * pointer is moved to the item for that moment, and put back. */
static ICorDebugValue *fetch_neighbour(const ClrValue *value)
{
    COM_LOCAL ICorDebugReferenceValue *pointer =
        COM_QUERY(ICorDebugReferenceValue, value_object(value->parent));
    COM_LOCAL ICorDebugValue *first = NULL;
    uint64_t address = 0, ignored;
    if (!COM_SUCCEEDS(ICorDebugReferenceValue, Dereference, pointer, &first) ||
        !read_reference(COM_UPCAST(ICorDebugValue, pointer), &address))
        return NULL;
    if (!value->index)
        return com_retain(first);
    uint64_t size = read_reference(first, &ignored) ? sizeof address : size_of(first);
    ICorDebugValue *item = follow_to(value->process, pointer, address + value->index * size);
    com_release(follow_to(value->process, pointer, address));
    return item;
}

ClrValue *clr_pointer_element(ClrValue *pointer, int64_t index)
{
    return part_of(pointer, fetch_neighbour, NULL, (uint64_t)index);
}

ClrValue *clr_object_at(ClrProcess *process, uint64_t address)
{
    COM_LOCAL ICorDebugObjectValue *found = heap_object(process, address);
    COM_LOCAL ICorDebugHeapValue2 *keeper = COM_QUERY(ICorDebugHeapValue2, found);
    ICorDebugHandleValue *handle = NULL;
    if (!COM_SUCCEEDS(ICorDebugHeapValue2, CreateHandle, keeper, HANDLE_STRONG, &handle))
        return NULL;
    hold_handle(process, handle);
    return value_adopt(process, com_retain(handle));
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
    if (size > CLR_SMALL_SIZE ||
        !COM_SUCCEEDS(ICorDebugValue, GetAddress, value_object(first), &address) ||
        !COM_SUCCEEDS(ICorDebugProcess, ReadMemory, first->process->controller,
                      address + (uint64_t)index * size, size, content->bytes, &count))
        *content = (ClrContent){0};
    if (!is_reference || !load_u64(content->bytes))
        return NULL;
    ClrValue *object = clr_object_at(first->process, load_u64(content->bytes));
    *content = clr_value_content(object);
    return object;
}

static ICorDebugValue *fetch_field(const ClrValue *value)
{
    COM_LOCAL ICorDebugObjectValue *parent =
        COM_QUERY(ICorDebugObjectValue, value_target(value->parent));
    COM_LOCAL ICorDebugClass *definition = NULL;
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugModule, GetClassFromToken, value->module,
                        (Token)(value->index >> 32), &definition) &&
                   COM_SUCCEEDS(ICorDebugObjectValue, GetFieldValue, parent, definition,
                                (Token)value->index, &object)
               ? object
               : NULL;
}

ClrValue *clr_object_field(ClrValue *object, ClrModule *module, Token owner, Token field)
{
    return part_of(object, fetch_field, module, (uint64_t)owner << 32 | field);
}

static ICorDebugValue *fetch_static(const ClrValue *value)
{
    ICorDebugFrame *frame = COM_UPCAST(ICorDebugFrame, frame_object(value->frame));
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugType, GetStaticFieldValue, value->type, (Token)value->index, frame,
                        &object)
               ? object
               : NULL;
}

ClrValue *clr_static_field(ClrProcess *process, ClrType *owner, Token field, const ClrFrame *frame)
{
    return value_create(
        (ClrValue){process, fetch_static, .frame = frame, .type = owner, .index = field});
}

/* Writing. Other values may hold copies of what changes, so all are fetched again. */

static bool finish_writing(ClrValue *value, HRESULT result, Error *error)
{
    if (!value_object(value))
        return FAIL(error, "cannot set a value that is unavailable");
    value->process->epoch++;
    return com_check(result, "set the value", error);
}

static HRESULT write_bytes(ICorDebugValue *object, Span bytes)
{
    COM_LOCAL ICorDebugGenericValue *plain = COM_QUERY(ICorDebugGenericValue, object);
    return size_of(object) <= bytes.size
               ? COM_CALL(ICorDebugGenericValue, SetValue, plain, bytes.data)
               : E_NOINTERFACE;
}

bool clr_value_write(ClrValue *value, const uint8_t bytes[CLR_SMALL_SIZE], Error *error)
{
    ICorDebugValue *target = value_target(value);
    COM_LOCAL ICorDebugReferenceValue *pointer =
        is_pointer(target) ? COM_QUERY(ICorDebugReferenceValue, target) : NULL;
    return finish_writing(
        value,
        pointer ? COM_CALL(ICorDebugReferenceValue, SetValue, pointer, load_u64(bytes))
                : write_bytes(target, span_make(bytes, CLR_SMALL_SIZE)),
        error);
}

bool clr_value_copy(ClrValue *value, ClrValue *source, Error *error)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    return finish_writing(value,
                          clr_value_bytes(source, &bytes)
                              ? write_bytes(value_target(value), buffer_span(&bytes))
                              : CORDBG_E_IL_VAR_NOT_AVAILABLE,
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
    COM_LOCAL ICorDebugReferenceValue *reference =
        COM_QUERY(ICorDebugReferenceValue, value_variable(variable));
    return finish_writing(variable, COM_CALL(ICorDebugReferenceValue, SetValue, reference, address),
                          error);
}

/* Keeping. */

struct ClrKept {
    ClrContent content;
    ICorDebugHandleValue *handle;
};

ClrKept *clr_kept_create(ClrValue *value)
{
    ClrKept kept = {clr_value_content(value), NULL};
    if (kept.content.shape == CLR_UNAVAILABLE)
        return NULL;
    COM_LOCAL ICorDebugHeapValue2 *object =
        COM_QUERY(ICorDebugHeapValue2, follow(value->process, value_variable(value)));
    if (object
            ? !COM_SUCCEEDS(ICorDebugHeapValue2, CreateHandle, object, HANDLE_STRONG, &kept.handle)
            : size_of(value_target(value)) > CLR_SMALL_SIZE)
        return NULL;
    com_retain(kept.content.type);
    return memcpy(memory_allocate(1, sizeof kept), &kept, sizeof kept);
}

void clr_kept_destroy(ClrKept *kept)
{
    if (!kept)
        return;
    COM_CALL(ICorDebugHandleValue, Dispose, kept->handle);
    com_release(kept->handle);
    com_release(kept->content.type);
    free(kept);
}

ClrValue *clr_kept_value(ClrProcess *process, const ClrKept *kept, ClrContent *content)
{
    *content = kept->content;
    return kept->handle ? value_adopt(process, com_retain(kept->handle)) : NULL;
}
