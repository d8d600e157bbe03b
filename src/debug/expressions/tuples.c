#include "debug/expressions/tuples.h"

#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/overload.h"
#include "debug/session/session_private.h"
#include "debug/values/invoke.h"

static Value emit_tuple_element(const Context *context, const Value *tuple, uint32_t index)
{
    Member field;
    Span name = span_of(index < TUPLE_REST ? il_text(context, "Item%u", index + 1) : "Rest");
    if (!member_find(context->session, value_static_type(tuple), MEMBER_FIELD, name, &field))
        return (Value){0};
    Value element = emit_field(context, tuple, &field);
    return index < TUPLE_REST ? element : emit_tuple_element(context, &element, index - TUPLE_REST);
}

Value tuple_element(const Context *context, const Value *tuple, uint32_t index)
{
    const Type *declared = type_without_nullable(tuple->declared);
    Value element = context->emitter ? emit_tuple_element(context, tuple, index)
                    : tuple->type    ? value_tuple_element(context->session, tuple, index)
                                     : (Value){0};
    if (type_tuple_size(declared))
        element.declared = type_tuple_element(declared, index);
    return element;
}

bool tuple_of_values(const Context *context, const Type *type, const Value *values, Value *tuple,
                     Error *error)
{
    Value made;
    if (!value_of_default(context, type, &made, error))
        return false;
    for (uint32_t i = 0; i < type_tuple_size(type); i++) {
        Value element = values[i];
        if (!value_convert(context, &element, type_tuple_element(type, i), error))
            return false;
        Value slot = tuple_element(context, &made, i);
        if (!value_store(context, &slot, &element, error))
            return false;
    }
    *tuple = made;
    return true;
}

bool tuple_convert(const Context *context, Value *tuple, const Type *to, Error *error)
{
    uint32_t size = type_tuple_size(to);
    Value *elements = ARENA_NEW(&context->session->arena, Value, size);
    for (uint32_t i = 0; i < size; i++) {
        elements[i] = tuple_element(context, tuple, i);
        if (!value_cast(context, &elements[i], type_tuple_element(to, i), error))
            return false;
    }
    return tuple_of_values(context, to, elements, tuple, error);
}
