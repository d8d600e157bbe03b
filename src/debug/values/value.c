#include "debug/values/value.h"

#include "base/unicode.h"
#include "debug/session/session_private.h"
#include "debug/values/simulation.h"
#include "format/metadata/flags.h"
#include "format/metadata/serialised.h"

bool element_is_signed(ElementType element)
{
    return element == ELEMENT_I1 || element == ELEMENT_I2 || element == ELEMENT_I4 ||
           element == ELEMENT_I8 || element == ELEMENT_I;
}

Value value_scalar(ElementType element, uint64_t bits)
{
    unsigned size = element_size(element) ? element_size(element) : sizeof bits;
    bits = element_is_signed(element) ? (uint64_t)sign_extend(bits, size)
                                      : bits & UINT64_MAX >> 8 * (sizeof bits - size);
    return (Value){VALUE_SCALAR, type_primitive(element), .element = element,
                   .bits = element == ELEMENT_BOOLEAN ? bits != 0 : bits};
}

Value value_real(ElementType element, double real)
{
    float single = (float)real;
    uint64_t bits = 0;
    if (element == ELEMENT_R4)
        memcpy(&bits, &single, sizeof single);
    else
        memcpy(&bits, &real, sizeof real);
    return value_scalar(element, bits);
}

Value value_decimal(Decimal decimal)
{
    Value value = value_scalar(ELEMENT_DECIMAL, 0);
    value.decimal = decimal;
    value.decimal.scale = MINIMUM(decimal.scale, DECIMAL_LARGEST_SCALE);
    return value;
}

Value value_string(Session *session, Span units)
{
    return (Value){VALUE_STRING, type_primitive(ELEMENT_STRING),
                   .length = (uint32_t)(units.size / sizeof(uint16_t)),
                   .units = arena_copy(&session->arena, units)};
}

Value value_of_text(Session *session, Span utf8)
{
    CLEANUP(buffer_deinit) Buffer units = {0};
    return value_string(session, utf8_to_utf16(&units, utf8) ? buffer_span(&units) : (Span){0});
}

Value value_as_enum(Session *session, Value number, const Type *type)
{
    ElementType element = type_enum_element(session, type);
    if (!type_primitive(element))
        return number;
    number = value_scalar(element, number.bits);
    number.type = type;
    return number;
}

Value value_of_constant(Session *session, ElementType element, Span bytes, const Type *declared)
{
    Value value = {VALUE_NULL, .declared = declared};
    if (element == ELEMENT_STRING && bytes.size % sizeof(uint16_t) == 0) {
        value = value_string(session, bytes);
    } else if (element_size(element)) {
        bytes.size = MINIMUM(bytes.size, element_size(element));
        bool is_native =
            declared && (declared->element == ELEMENT_I || declared->element == ELEMENT_U);
        value = value_scalar(element, load_little_endian(bytes));
        value = is_native ? value_scalar(declared->element, value.bits)
                          : value_as_enum(session, value, declared);
    }
    value.is_constant = true;
    return value;
}

/* Reading. */

Value value_of_bytes(Session *session, const Type *type, const uint8_t bytes[TARGET_SMALL_SIZE])
{
    uint64_t bits = load_u64(bytes);
    if (type->element == ELEMENT_DECIMAL)
        return value_decimal(decimal_load(bytes));
    if (type_keyword(type))
        return value_scalar(type->element, bits);
    if (type->element == ELEMENT_POINTER)
        return (Value){VALUE_SCALAR, type, .element = ELEMENT_POINTER, .bits = bits};
    return value_as_enum(session, (Value){VALUE_OBJECT, type, .bits = bits}, type);
}

static Value open_nullable(Session *session, const Value *nullable)
{
    Value has_value = value_field(session, nullable, "hasValue");
    Value value = has_value.bits ? value_field(session, nullable, "value")
                                 : (Value){.kind = has_value.kind ? VALUE_NULL : VALUE_UNAVAILABLE};
    value.declared = nullable->type;
    return value;
}

Value value_of_content(Session *session, const TargetContent *content, Value value)
{
    static const ValueKind kinds[] = {[TARGET_NULL] = VALUE_NULL,
                                      [TARGET_STRING] = VALUE_STRING,
                                      [TARGET_ARRAY] = VALUE_ARRAY,
                                      [TARGET_OBJECT] = VALUE_OBJECT};
    const Type *type = value.type;
    if (!type || content->shape == TARGET_NULL)
        return (Value){kinds[content->shape], .declared = value.declared};
    /* The declared type knows the names of tuples' elements. */
    if (type->arguments.count && value.declared && type_equal(type, value.declared))
        type = value.declared;
    Value whole = content->shape == TARGET_PLAIN
                      ? value_of_bytes(session, type, content->bytes)
                      : (Value){kinds[content->shape], type, .length = content->length};
    whole.handle = value.handle;
    whole.simulated = value.simulated;
    whole.declared = value.declared;
    return type_nullable_of(type) ? open_nullable(session, &whole) : whole;
}

static Value value_in_process(Session *session, const TargetContent *content, TargetValue *handle,
                              const Type *declared)
{
    return value_of_content(session, content,
                            (Value){.type = type_from_runtime(session, content->type),
                                    .declared = declared,
                                    .handle = handle});
}

const char *value_state_word(const Value *value)
{
    static const char *const words[] = {
        [VALUE_UNAVAILABLE] = "unavailable", [VALUE_VOID] = "void", [VALUE_NULL] = "null"};
    return !value->kind && value->is_optimised_away ? "optimised away" : words[value->kind];
}

Value value_read(Session *session, TargetValue *variable, const Type *declared)
{
    TargetContent content = target_value_content(variable);
    Value value = value_in_process(session, &content, variable, type_without_by_ref(declared));
    value.variable = variable;
    return value;
}

/* Without a handle, the fields of a struct cannot be reached. */
static Value value_of_copy(Session *session, const TargetContent *content, TargetValue *handle,
                           const Type *declared)
{
    Value value = value_in_process(session, content, handle, declared);
    return value.kind == VALUE_OBJECT && !handle ? (Value){.declared = value.type} : value;
}

Value value_of_kept(Session *session, const TargetKeptValue *kept)
{
    TargetContent content;
    TargetValue *handle = target_kept_value(session->target, kept, &content);
    return value_of_copy(session, &content, handle, NULL);
}

Value value_of_exception(Session *session)
{
    Value value = value_read(
        session, target_thread_exception(session->target, session->selected_thread), NULL);
    value.variable = NULL;
    return value;
}

/* A decimal is in an attribute: the scale, the sign, and the digits from the highest 32 bits down.
 */
Value value_of_declared_constant(Session *session, const Metadata *metadata, Token owner,
                                 const Type *declared)
{
    uint32_t row = owner ? metadata_find_first(metadata, CONSTANT_PARENT, owner) : 0;
    if (row)
        return value_of_constant(session, (uint8_t)metadata_number(metadata, CONSTANT_TYPE, row),
                                 metadata_blob(metadata, CONSTANT_VALUE, row), declared);
    row = metadata_find_attribute(metadata, owner, "System.Runtime.CompilerServices",
                                  "DecimalConstantAttribute");
    Cursor arguments = serialised_arguments(metadata_blob(metadata, CUSTOM_ATTRIBUTE_VALUE, row));
    Decimal number = {.scale = cursor_u8(&arguments)};
    number.is_negative = cursor_u8(&arguments);
    for (int part = 0; part < 3; part++)
        number.digits = number.digits << 32 | cursor_u32(&arguments);
    return arguments.failed ? (Value){0} : value_decimal(number);
}

static Value value_of_static(Session *session, const Member *field, const Type *declared)
{
    Value constant = value_of_declared_constant(session, debug_module_metadata(field->module),
                                                member_token(field), declared);
    if (field->flags & FIELD_LITERAL || (constant.kind && field->flags & FIELD_READ_ONLY))
        return constant;
    const Frame *frame = session_frame(session, 0);
    return value_read(session,
                      target_static_field(session->target, type_to_runtime(session, field->owner),
                                          member_token(field), frame ? frame->handle : NULL),
                      declared);
}

Value value_of_field(Session *session, const Value *object, const Member *field)
{
    const Type *declared = member_type(session, field);
    if (member_is_static(field))
        return value_of_static(session, field, declared);
    if (object->simulated)
        return simulated_field(object->simulated, field, declared);
    TargetValue *variable = target_object_field(
        object->handle, field->module->handle,
        definition_token(type_definition(session, field->owner)), member_token(field));
    return value_read(session, variable, declared);
}

Value value_field(Session *session, const Value *object, const char *name)
{
    Member field;
    return object->kind == VALUE_OBJECT &&
                   member_find(session, object->type, MEMBER_FIELD, span_of(name), &field)
               ? value_of_field(session, object, &field)
               : (Value){0};
}

Value value_element(Session *session, const Value *array, uint32_t position)
{
    const Type *declared = type_inner(array->type);
    return array->simulated
               ? simulated_item(array->simulated, position, declared)
               : value_read(session, target_array_element(array->handle, position), declared);
}

ArrayShape value_shape(const Value *array)
{
    return array->simulated ? simulated_shape(array->simulated) : target_array_shape(array->handle);
}

uint64_t value_address(const Value *object)
{
    return object->simulated ? simulated_identity(object->simulated)
                             : target_value_address(object->handle);
}

Value value_span_element(Session *session, const Value *first, uint32_t index)
{
    return first->simulated_variable
               ? simulated_neighbour(first->simulated_variable, index, first->declared)
               : value_read(session, target_pointer_element(first->variable, index),
                            first->declared);
}

Value value_tuple_element(Session *session, const Value *tuple, uint32_t index)
{
    if (index < TUPLE_REST)
        return value_field(session, tuple, arena_format(&session->arena, "Item%u", index + 1));
    Value rest = value_field(session, tuple, "Rest");
    return value_tuple_element(session, &rest, index - TUPLE_REST);
}

Value value_inline_element(Session *session, const Value *first, uint32_t index)
{
    if (!index)
        return *first;
    if (first->simulated_variable)
        return simulated_neighbour(first->simulated_variable, index, first->declared);
    TargetContent content;
    TargetValue *handle = target_inline_element(first->variable, index, &content);
    return value_of_copy(session, &content, handle, first->declared);
}

void value_append_units(Buffer *units, const Value *string, uint32_t count)
{
    count = MINIMUM(count, string->length);
    if (string->handle)
        target_string_read(string->handle, count, units);
    else if (string->simulated)
        simulated_read_string(string->simulated, count, units);
    else
        buffer_add(units, span_make(string->units.data, count * sizeof(uint16_t)));
}

void value_append_string(Buffer *text, const Value *string)
{
    CLEANUP(buffer_deinit) Buffer units = {0};
    value_append_units(&units, string, string->length);
    utf16_to_utf8(text, buffer_span(&units));
}

bool value_check_bound(const Value *value, Error *error)
{
    return !target_value_is_null_by_ref(value->variable) ||
           FAIL(error, "that ref does not refer to a variable yet");
}

void value_scalar_bytes(const Value *scalar, uint8_t bytes[TARGET_SMALL_SIZE])
{
    memset(bytes, 0, TARGET_SMALL_SIZE);
    if (scalar->element == ELEMENT_DECIMAL)
        decimal_store(bytes, scalar->decimal);
    else
        memcpy(bytes, &scalar->bits, sizeof scalar->bits);
}

bool value_write_scalar(TargetValue *variable, const Value *scalar, Error *error)
{
    uint8_t bytes[TARGET_SMALL_SIZE];
    value_scalar_bytes(scalar, bytes);
    return target_value_write(variable, span_make(bytes, sizeof bytes), error);
}

uint64_t value_memory_address(const Value *value)
{
    return target_value_address(value->handle);
}
