#include "format/metadata/signature.h"

MethodHead signature_method_head(Cursor *signature)
{
    MethodHead head = {.convention = cursor_u8(signature)};
    if (head.convention & SIGNATURE_GENERIC)
        head.generic_count = cursor_compressed(signature);
    head.parameter_count = cursor_count(signature);
    return head;
}

static void skip_token(Cursor *signature, const TokenVisitor *visitor)
{
    size_t start = signature->offset;
    uint32_t coded = cursor_compressed(signature);
    if (visitor && !signature->failed)
        visitor->visit(visitor->context, coded_index_decode(CODED_TYPE_DEF_OR_REF, coded),
                       span_make(signature->bytes.data + start, signature->offset - start));
}

static void skip_modifiers(Cursor *signature, const TokenVisitor *visitor)
{
    while (cursor_peek(signature) == ELEMENT_REQUIRED_MODIFIER ||
           cursor_peek(signature) == ELEMENT_OPTIONAL_MODIFIER) {
        cursor_u8(signature);
        skip_token(signature, visitor);
    }
}

void signature_skip_modifiers(Cursor *signature)
{
    skip_modifiers(signature, NULL);
}

static void skip_numbers(Cursor *signature, uint32_t count)
{
    while (count-- > 0)
        cursor_compressed(signature);
}

static void skip_type(Cursor *signature, unsigned depth, const TokenVisitor *visitor);

static void skip_types(Cursor *signature, uint32_t count, unsigned depth,
                       const TokenVisitor *visitor)
{
    while (count-- > 0 && !signature->failed)
        skip_type(signature, depth + 1, visitor);
}

static void skip_type(Cursor *signature, unsigned depth, const TokenVisitor *visitor)
{
    if (depth > SIGNATURE_MAX_DEPTH)
        cursor_fail(signature);
    skip_modifiers(signature, visitor);
    uint8_t element = cursor_u8(signature);
    switch (element) {
    case ELEMENT_POINTER:
    case ELEMENT_BY_REF:
    case ELEMENT_VECTOR:
    case ELEMENT_PINNED:
    case ELEMENT_SENTINEL:
        skip_types(signature, 1, depth, visitor);
        break;
    case ELEMENT_CLASS:
    case ELEMENT_VALUE_TYPE:
        skip_token(signature, visitor);
        break;
    case ELEMENT_TYPE_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        cursor_compressed(signature);
        break;
    case ELEMENT_ARRAY:
        skip_types(signature, 1, depth, visitor);
        cursor_compressed(signature);
        skip_numbers(signature, cursor_count(signature));
        skip_numbers(signature, cursor_count(signature));
        break;
    case ELEMENT_GENERIC_INSTANCE:
        skip_types(signature, 1, depth, visitor);
        skip_types(signature, cursor_count(signature), depth, visitor);
        break;
    case ELEMENT_FUNCTION_POINTER:
        skip_types(signature, signature_method_head(signature).parameter_count + 1, depth, visitor);
        break;
    case ELEMENT_TYPED_BY_REF:
    case ELEMENT_I:
    case ELEMENT_U:
    case ELEMENT_OBJECT:
        break;
    default:
        if (element < ELEMENT_VOID || element > ELEMENT_STRING)
            cursor_fail(signature);
    }
}

Span signature_skip_type(Cursor *signature)
{
    size_t start = signature->offset;
    skip_type(signature, 0, NULL);
    return span_make(span_skip(signature->bytes, start).data, signature->offset - start);
}

void signature_visit_tokens(Span bytes, bool is_type, const TokenVisitor *visitor)
{
    Cursor signature = cursor_over(bytes);
    if (!is_type && signature_is_field(bytes))
        cursor_u8(&signature);
    else if (!is_type)
        signature_method_head(&signature);
    while (cursor_remaining(&signature))
        skip_type(&signature, 0, visitor);
}

unsigned element_size(ElementType type)
{
    static const uint8_t sizes[] = {
        [ELEMENT_BOOLEAN] = 1, [ELEMENT_CHAR] = 2, [ELEMENT_I1] = 1, [ELEMENT_U1] = 1,
        [ELEMENT_I2] = 2,      [ELEMENT_U2] = 2,   [ELEMENT_I4] = 4, [ELEMENT_U4] = 4,
        [ELEMENT_I8] = 8,      [ELEMENT_U8] = 8,   [ELEMENT_R4] = 4, [ELEMENT_R8] = 8,
    };
    return type < COUNT_OF(sizes) ? sizes[type] : 0;
}

const char *element_type_name(ElementType type)
{
    static const char *const names[] = {
        [ELEMENT_VOID] = "Void",
        [ELEMENT_BOOLEAN] = "Boolean",
        [ELEMENT_CHAR] = "Char",
        [ELEMENT_I1] = "SByte",
        [ELEMENT_U1] = "Byte",
        [ELEMENT_I2] = "Int16",
        [ELEMENT_U2] = "UInt16",
        [ELEMENT_I4] = "Int32",
        [ELEMENT_U4] = "UInt32",
        [ELEMENT_I8] = "Int64",
        [ELEMENT_U8] = "UInt64",
        [ELEMENT_R4] = "Single",
        [ELEMENT_R8] = "Double",
        [ELEMENT_STRING] = "String",
        [ELEMENT_TYPED_BY_REF] = "TypedReference",
        [ELEMENT_I] = "IntPtr",
        [ELEMENT_U] = "UIntPtr",
        [ELEMENT_OBJECT] = "Object",
    };
    return type < COUNT_OF(names) ? names[type] : NULL;
}

CallShape signature_call_shape(Span signature)
{
    Cursor cursor = cursor_over(signature);
    MethodHead head = signature_method_head(&cursor);
    signature_skip_modifiers(&cursor);
    bool has_this = convention_implies_this(head.convention);
    return (CallShape){head.parameter_count + has_this, has_this,
                       cursor_peek(&cursor) != ELEMENT_VOID};
}

void signature_fixed_part(Span call_site, Buffer *fixed)
{
    Cursor cursor = cursor_over(call_site);
    MethodHead head = signature_method_head(&cursor);
    buffer_u8(fixed, head.convention);
    if (head.convention & SIGNATURE_GENERIC)
        buffer_compressed(fixed, head.generic_count);
    size_t count_offset = fixed->size;
    buffer_add(fixed, signature_skip_type(&cursor));
    uint32_t count = 0;
    for (; count < head.parameter_count && cursor_peek(&cursor) != ELEMENT_SENTINEL; count++)
        buffer_add(fixed, signature_skip_type(&cursor));
    buffer_insert_compressed(fixed, count_offset, count);
}
