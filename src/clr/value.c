#include "clr/value.h"

#include "clr/process_private.h"

static ClrType *exact_type(ClrProcess *process, void *value)
{
    COM_LOCAL typed = com_query(value, INTERFACE_VALUE2);
    void *type = NULL;
    COM_CALL(VALUE2_EXACT_TYPE, typed, &type);
    return hold(process, type);
}

static ClrContent reference_content(ClrProcess *process, void *reference, ElementType element)
{
    uint64_t address = 0;
    if (!COM_SUCCEEDS(REFERENCE_ADDRESS, reference, &address))
        return (ClrContent){0};
    if (element == ELEMENT_POINTER || element == ELEMENT_FUNCTION_POINTER)
        return (ClrContent){.kind = VALUE_SCALAR, .element = ELEMENT_POINTER, .bits = address};
    if (!address)
        return (ClrContent){.kind = VALUE_NULL};
    void *target = NULL;
    COM_CALL(REFERENCE_FOLLOW, reference, &target);
    return clr_value_content(process, hold(process, target));
}

static ClrContent scalar_content(void *value, ElementType element)
{
    COM_LOCAL plain = com_query(value, INTERFACE_PLAIN_VALUE);
    ClrContent content = {.kind = VALUE_SCALAR, .element = element};
    uint32_t size = 0;
    bool read = COM_SUCCEEDS(VALUE_SIZE, value, &size) && size <= sizeof content.bits &&
                COM_SUCCEEDS(PLAIN_VALUE_READ, plain, &content.bits);
    return read ? content : (ClrContent){0};
}

static ClrContent direct_content(ClrProcess *process, void *value, ElementType element)
{
    ClrContent content = {0};
    if ((content.handle = hold(process, com_query(value, INTERFACE_STRING)))) {
        content.kind = VALUE_STRING;
        COM_CALL(STRING_LENGTH, content.handle, &content.length);
    } else if ((content.handle = hold(process, com_query(value, INTERFACE_ARRAY)))) {
        content.kind = VALUE_ARRAY;
        content.type = exact_type(process, value);
        COM_CALL(ARRAY_COUNT, content.handle, &content.length);
    } else if ((content.handle = hold(process, com_query(value, INTERFACE_OBJECT)))) {
        content.kind = VALUE_OBJECT;
        content.type = exact_type(process, value);
    } else {
        content = scalar_content(value, element);
    }
    return content;
}

ClrContent clr_value_content(ClrProcess *process, ClrValue *value)
{
    uint32_t element = ELEMENT_END;
    if (!COM_SUCCEEDS(VALUE_ELEMENT_TYPE, value, &element))
        return (ClrContent){0};
    COM_LOCAL reference = com_query(value, INTERFACE_REFERENCE);
    if (reference)
        return reference_content(process, reference, element);
    COM_LOCAL box = com_query(value, INTERFACE_BOX);
    if (!box)
        return direct_content(process, value, element);
    void *boxed = NULL;
    COM_CALL(BOX_CONTENT, box, &boxed);
    return clr_value_content(process, hold(process, boxed));
}

void clr_string_read(const ClrContent *string, uint32_t count, Buffer *units)
{
    size_t start = units->size;
    uint32_t length = 0;
    buffer_fill(units, 0, count * sizeof(uint16_t));
    if (count)
        COM_CALL(STRING_READ, string->handle, count, &length, units->data + start);
}

ArrayShape clr_array_shape(const ClrContent *array)
{
    ArrayShape shape = {0};
    if (!COM_SUCCEEDS(ARRAY_RANK, array->handle, &shape.rank) || shape.rank > MOST_DIMENSIONS ||
        !COM_SUCCEEDS(ARRAY_DIMENSIONS, array->handle, shape.rank, shape.sizes))
        return (ArrayShape){.rank = 1, .sizes = {array->length}};
    /* This fails for an array that has no bounds of its own, and those start at 0. */
    COM_CALL(ARRAY_LOWER_BOUNDS, array->handle, shape.rank, shape.lower_bounds);
    return shape;
}

ClrValue *clr_array_element(ClrProcess *process, const ClrContent *array, uint32_t position)
{
    void *value = NULL;
    return COM_SUCCEEDS(ARRAY_ELEMENT, array->handle, position, &value) ? hold(process, value)
                                                                        : NULL;
}

ClrValue *clr_object_field(ClrProcess *process, const ClrContent *object, ClrType *owner,
                           Token field)
{
    COM_LOCAL definition = NULL;
    void *value = NULL;
    bool read = COM_SUCCEEDS(TYPE_CLASS, owner, &definition) &&
                COM_SUCCEEDS(OBJECT_FIELD, object->handle, definition, field, &value);
    return read ? hold(process, value) : NULL;
}

ClrValue *clr_static_field(ClrProcess *process, ClrModule *module, Token type, Token field,
                           ClrFrame *frame)
{
    COM_LOCAL definition = NULL;
    void *value = NULL;
    bool read = COM_SUCCEEDS(MODULE_CLASS, module, type, &definition) &&
                COM_SUCCEEDS(CLASS_STATIC_FIELD, definition, field, frame, &value);
    return read ? hold(process, value) : NULL;
}

ClrTypeInfo clr_type_info(ClrType *type)
{
    uint32_t element = ELEMENT_END;
    COM_CALL(TYPE_ELEMENT_TYPE, type, &element);
    ClrTypeInfo info = {.element = element};
    if (element == ELEMENT_ARRAY || element == ELEMENT_VECTOR)
        COM_CALL(TYPE_RANK, type, &info.rank);
    if (element == ELEMENT_CLASS || element == ELEMENT_VALUE_TYPE) {
        COM_LOCAL definition = NULL;
        COM_LOCAL module = NULL;
        COM_CALL(TYPE_CLASS, type, &definition);
        COM_CALL(CLASS_MODULE, definition, &module);
        COM_CALL(CLASS_TOKEN, definition, &info.definition);
        info.module = module;
    }
    return info;
}

ClrType *clr_type_base(ClrProcess *process, ClrType *type)
{
    void *base = NULL;
    return COM_SUCCEEDS(TYPE_BASE, type, &base) ? hold(process, base) : NULL;
}

void clr_type_arguments(ClrProcess *process, ClrType *type, ClrTypes *arguments)
{
    COM_LOCAL all = NULL;
    COM_CALL(TYPE_ARGUMENTS, type, &all);
    for (ClrType *argument; (argument = hold(process, com_next(all)));)
        VECTOR_PUSH(arguments, argument);
}
