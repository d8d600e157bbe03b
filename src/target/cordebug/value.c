#include "target/value.h"

#include <stdlib.h>

#include "base/memory.h"
#include "target/cordebug/heap_private.h"
#include "target/cordebug/process_private.h"
#include "target/heap.h"

enum {
    HANDLE_STRONG = 1,
};

/* Finding the runtime's objects. */

TargetValue *value_create(TargetValue recipe)
{
    TargetValue *value = ARENA_NEW(&recipe.target->stop_arena, TargetValue, 1);
    *value = recipe;
    return value;
}

static ICorDebugValue *fetch_adopted(const TargetValue *value)
{
    return com_retain(value->adopted);
}

TargetValue *value_adopt(Target *target, ICorDebugValue *object)
{
    return value_create((TargetValue){target, fetch_adopted, .adopted = hold(target, object)});
}

ICorDebugValue *value_object(TargetValue *value)
{
    if (value && value->epoch != value->target->epoch) {
        value->object = hold(value->target, value->fetch(value));
        value->referent = NULL;
        value->epoch = value->target->epoch;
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

/* Dereferences a reference. Returns `object` itself if it is not a reference, is null, or is a
 * pointer. */
static ICorDebugValue *follow(Target *target, ICorDebugValue *object)
{
    uint64_t address = 0;
    if (!read_reference(object, &address) || !address || is_pointer(object))
        return object;
    COM_LOCAL ICorDebugReferenceValue *reference = COM_QUERY(ICorDebugReferenceValue, object);
    ICorDebugValue *referent = NULL;
    COM_CALL(ICorDebugReferenceValue, Dereference, reference, &referent);
    return hold(target, referent);
}

ICorDebugValue *value_variable(TargetValue *value)
{
    ICorDebugValue *object = value_object(value);
    return object && element_of(object) == ELEMENT_BY_REF ? follow(value->target, object) : object;
}

ICorDebugValue *value_referent(TargetValue *value)
{
    if (!value_object(value))
        return NULL;
    if (!value->referent) {
        value->referent = follow(value->target, value_variable(value));
        COM_LOCAL ICorDebugBoxValue *box = COM_QUERY(ICorDebugBoxValue, value->referent);
        ICorDebugObjectValue *boxed = NULL;
        if (box) {
            COM_CALL(ICorDebugBoxValue, GetObject, box, &boxed);
            value->referent = hold(value->target, COM_QUERY(ICorDebugValue, boxed));
            com_release(boxed);
        }
    }
    return value->referent;
}

ICorDebugObjectValue *heap_object(Target *target, uint64_t address)
{
    COM_LOCAL ICorDebugProcess5 *heap = COM_QUERY(ICorDebugProcess5, target->controller);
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

static TargetShape read_content(ICorDebugValue *referent, TargetContent *content)
{
    uint64_t address = 0;
    if (read_reference(referent, &address)) {
        memcpy(content->bytes, &address, sizeof address);
        return is_pointer(referent) ? TARGET_PLAIN : TARGET_NULL;
    }
    COM_LOCAL ICorDebugArrayValue *array = COM_QUERY(ICorDebugArrayValue, referent);
    if (COM_SUCCEEDS(ICorDebugArrayValue, GetCount, array, &content->length))
        return TARGET_ARRAY;
    if (element_of(referent) == ELEMENT_CLASS || element_of(referent) == ELEMENT_OBJECT)
        return TARGET_OBJECT;
    COM_LOCAL ICorDebugGenericValue *plain = COM_QUERY(ICorDebugGenericValue, referent);
    return plain && (size_of(referent) > sizeof content->bytes ||
                     COM_SUCCEEDS(ICorDebugGenericValue, GetValue, plain, content->bytes))
               ? TARGET_PLAIN
               : TARGET_UNAVAILABLE;
}

/* The runtime's library copies all of a string as soon as a reference to it is followed, so strings
 * are read from memory instead. */
static bool refers_to_string(ICorDebugValue *variable, uint64_t *address)
{
    return read_reference(variable, address) && *address && element_of(variable) == ELEMENT_STRING;
}

static TargetShape read_string_length(Target *target, uint64_t string, TargetContent *content)
{
    CLEANUP(buffer_deinit) Buffer length = {0};
    if (!target_read_memory(target, string + LENGTH_OFFSET, sizeof content->length, &length))
        return TARGET_UNAVAILABLE;
    content->length = load_u32(length.data);
    return TARGET_STRING;
}

TargetContent target_value_content(TargetValue *value)
{
    uint64_t string = 0;
    bool is_string = refers_to_string(value_variable(value), &string);
    ICorDebugValue *referent = is_string ? value_variable(value) : value_referent(value);
    ICorDebugType *type = NULL;
    COM_LOCAL ICorDebugValue2 *typed = COM_QUERY(ICorDebugValue2, referent);
    if (!COM_SUCCEEDS(ICorDebugValue2, GetExactType, typed, &type))
        return (TargetContent){0};
    TargetContent content = {.type = hold(value->target, type)};
    content.shape = is_string ? read_string_length(value->target, string, &content)
                              : read_content(referent, &content);
    return content;
}

uint64_t target_value_address(TargetValue *value)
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

uint64_t target_variable_address(TargetValue *value)
{
    return address_of(value_variable(value));
}

uint64_t target_content_address(TargetValue *value)
{
    uint64_t box = 0;
    return target_value_is_reference(value) && read_reference(value_variable(value), &box) && !box
               ? 0
               : address_of(value_referent(value));
}

bool target_value_bytes(TargetValue *value, Buffer *bytes)
{
    ICorDebugValue *referent = value_referent(value);
    COM_LOCAL ICorDebugGenericValue *plain = COM_QUERY(ICorDebugGenericValue, referent);
    return plain && COM_SUCCEEDS(ICorDebugGenericValue, GetValue, plain,
                                 buffer_extend(bytes, size_of(referent)));
}

void target_string_read(TargetValue *string, uint32_t count, Buffer *units)
{
    uint32_t size = count * (uint32_t)sizeof(uint16_t);
    if (count &&
        !target_read_memory(string->target, target_value_address(string) + STRING_UNITS_OFFSET,
                            size, units))
        buffer_fill(units, 0, size);
}

ArrayShape target_array_shape(TargetValue *array)
{
    COM_LOCAL ICorDebugArrayValue *object = COM_QUERY(ICorDebugArrayValue, value_referent(array));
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

static TargetValue *part_of(TargetValue *parent, ICorDebugValue *(*fetch)(const TargetValue *),
                            TargetModule *module, uint64_t index)
{
    return parent ? value_create((TargetValue){parent->target, fetch, parent, .module = module,
                                               .index = index})
                  : NULL;
}

static ICorDebugValue *fetch_element(const TargetValue *value)
{
    COM_LOCAL ICorDebugArrayValue *array =
        COM_QUERY(ICorDebugArrayValue, value_referent(value->parent));
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugArrayValue, GetElementAtPosition, array, (uint32_t)value->index,
                        &object)
               ? object
               : NULL;
}

TargetValue *target_array_element(TargetValue *array, uint32_t position)
{
    return part_of(array, fetch_element, NULL, position);
}

/* Following a pointer also makes the runtime read it again. Gives a reference, or null. */
static ICorDebugValue *follow_to(Target *target, ICorDebugReferenceValue *pointer,
                                 uint64_t referent)
{
    uint64_t address = 0;
    size_t written = 0;
    ICorDebugValue *object = NULL;
    if (COM_SUCCEEDS(ICorDebugValue, GetAddress, pointer, &address) && address &&
        COM_SUCCEEDS(ICorDebugProcess, WriteMemory, target->controller, address, sizeof referent,
                     &referent, &written))
        COM_CALL(ICorDebugReferenceValue, Dereference, pointer, &object);
    return object;
}

/* The runtime makes a value of any type only by following a pointer that is in the process. So the
 * pointer is moved to the item for that moment, and put back. */
static ICorDebugValue *fetch_neighbour(const TargetValue *value)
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
    ICorDebugValue *item = follow_to(value->target, pointer, address + value->index * size);
    com_release(follow_to(value->target, pointer, address));
    return item;
}

TargetValue *target_pointer_element(TargetValue *pointer, int64_t index)
{
    return part_of(pointer, fetch_neighbour, NULL, (uint64_t)index);
}

TargetValue *target_object_at(Target *target, uint64_t address)
{
    COM_LOCAL ICorDebugObjectValue *found = heap_object(target, address);
    COM_LOCAL ICorDebugHeapValue2 *keeper = COM_QUERY(ICorDebugHeapValue2, found);
    ICorDebugHandleValue *handle = NULL;
    if (!COM_SUCCEEDS(ICorDebugHeapValue2, CreateHandle, keeper, HANDLE_STRONG, &handle))
        return NULL;
    hold_handle(target, handle);
    return value_adopt(target, com_retain(handle));
}

TargetValue *target_inline_element(TargetValue *first, uint32_t index, TargetContent *content)
{
    *content = (TargetContent){0};
    if (!first)
        return NULL;
    bool is_reference = target_value_is_reference(first);
    uint64_t address = 0;
    uint32_t size = is_reference ? sizeof address : size_of(value_object(first));
    size_t count = 0;
    *content = is_reference ? (TargetContent){.shape = TARGET_NULL} : target_value_content(first);
    if (size > TARGET_SMALL_SIZE ||
        !COM_SUCCEEDS(ICorDebugValue, GetAddress, value_object(first), &address) ||
        !COM_SUCCEEDS(ICorDebugProcess, ReadMemory, first->target->controller,
                      address + (uint64_t)index * size, size, content->bytes, &count))
        *content = (TargetContent){0};
    if (!is_reference || !load_u64(content->bytes))
        return NULL;
    TargetValue *object = target_object_at(first->target, load_u64(content->bytes));
    *content = target_value_content(object);
    return object;
}

static ICorDebugValue *fetch_field(const TargetValue *value)
{
    COM_LOCAL ICorDebugObjectValue *parent =
        COM_QUERY(ICorDebugObjectValue, value_referent(value->parent));
    COM_LOCAL ICorDebugClass *definition = NULL;
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugModule, GetClassFromToken, value->module,
                        (Token)(value->index >> 32), &definition) &&
                   COM_SUCCEEDS(ICorDebugObjectValue, GetFieldValue, parent, definition,
                                (Token)value->index, &object)
               ? object
               : NULL;
}

TargetValue *target_object_field(TargetValue *object, TargetModule *module, Token owner,
                                 Token field)
{
    return part_of(object, fetch_field, module, (uint64_t)owner << 32 | field);
}

static ICorDebugValue *fetch_static(const TargetValue *value)
{
    ICorDebugFrame *frame = COM_UPCAST(ICorDebugFrame, frame_object(value->frame));
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugType, GetStaticFieldValue, value->type, (Token)value->index, frame,
                        &object)
               ? object
               : NULL;
}

TargetValue *target_static_field(Target *target, TargetType *owner, Token field,
                                 const TargetFrame *frame)
{
    return value_create(
        (TargetValue){target, fetch_static, .frame = frame, .type = owner, .index = field});
}

/* Writing. Other values may hold copies of what changes, so all are fetched again. */

static bool finish_writing(TargetValue *value, HRESULT result, Error *error)
{
    if (!value_object(value))
        return FAIL(error, "cannot set a value that is unavailable");
    value->target->epoch++;
    return com_check(result, "set the value", error);
}

static HRESULT write_bytes(ICorDebugValue *object, Span bytes)
{
    COM_LOCAL ICorDebugGenericValue *plain = COM_QUERY(ICorDebugGenericValue, object);
    return size_of(object) <= bytes.size
               ? COM_CALL(ICorDebugGenericValue, SetValue, plain, bytes.data)
               : E_NOINTERFACE;
}

bool target_value_write(TargetValue *value, Span bytes, Error *error)
{
    ICorDebugValue *referent = value_referent(value);
    COM_LOCAL ICorDebugReferenceValue *pointer =
        is_pointer(referent) ? COM_QUERY(ICorDebugReferenceValue, referent) : NULL;
    return finish_writing(
        value,
        pointer ? COM_CALL(ICorDebugReferenceValue, SetValue, pointer, load_u64(bytes.data))
                : write_bytes(referent, bytes),
        error);
}

bool target_value_copy(TargetValue *value, TargetValue *source, Error *error)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    return finish_writing(value,
                          target_value_bytes(source, &bytes)
                              ? write_bytes(value_referent(value), buffer_span(&bytes))
                              : CORDBG_E_IL_VAR_NOT_AVAILABLE,
                          error);
}

bool target_value_is_reference(TargetValue *value)
{
    uint64_t address;
    return read_reference(value_variable(value), &address) && !is_pointer(value_variable(value));
}

bool target_value_is_null_by_ref(TargetValue *value)
{
    uint64_t address;
    return element_of(value_object(value)) == ELEMENT_BY_REF &&
           read_reference(value_object(value), &address) && !address;
}

bool target_value_refer(TargetValue *variable, TargetValue *object, Error *error)
{
    if (object && !target_value_is_reference(object))
        return FAIL(error, "the new value is unavailable");
    uint64_t address = target_value_address(object);
    COM_LOCAL ICorDebugReferenceValue *reference =
        COM_QUERY(ICorDebugReferenceValue, value_variable(variable));
    return finish_writing(variable, COM_CALL(ICorDebugReferenceValue, SetValue, reference, address),
                          error);
}

/* Values that are kept while the program runs. */

struct TargetKeptValue {
    TargetContent content;
    ICorDebugHandleValue *handle;
};

TargetKeptValue *target_kept_create(TargetValue *value)
{
    TargetKeptValue kept = {target_value_content(value), NULL};
    if (kept.content.shape == TARGET_UNAVAILABLE)
        return NULL;
    COM_LOCAL ICorDebugHeapValue2 *object =
        COM_QUERY(ICorDebugHeapValue2, follow(value->target, value_variable(value)));
    if (object
            ? !COM_SUCCEEDS(ICorDebugHeapValue2, CreateHandle, object, HANDLE_STRONG, &kept.handle)
            : size_of(value_referent(value)) > TARGET_SMALL_SIZE)
        return NULL;
    com_retain(kept.content.type);
    return memcpy(memory_allocate(1, sizeof kept), &kept, sizeof kept);
}

void target_kept_destroy(TargetKeptValue *kept)
{
    if (!kept)
        return;
    COM_CALL(ICorDebugHandleValue, Dispose, kept->handle);
    com_release(kept->handle);
    com_release(kept->content.type);
    free(kept);
}

TargetValue *target_kept_value(Target *target, const TargetKeptValue *kept, TargetContent *content)
{
    *content = kept->content;
    return kept->handle ? value_adopt(target, com_retain(kept->handle)) : NULL;
}
