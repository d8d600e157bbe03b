/* Local constants. A Windows PDB has the type in the assembly and the value apart from it, while a
 * Portable PDB has both in one signature ("LocalConstantSig Blob"). */
#include "base/unicode.h"
#include "format/pdb/windows/converter.h"

enum {
    NULL_STRING = 0xFF,
    DECIMAL_SIGN = 0x80,
};

static uint64_t number_of(const Leaf *leaf)
{
    Span bytes = span_make(leaf->bytes.data, MINIMUM(leaf->bytes.size, sizeof(uint64_t)));
    bool is_signed =
        leaf->type == ELEMENT_I1 || leaf->type == ELEMENT_I2 || leaf->type == ELEMENT_I4;
    uint64_t bits = load_little_endian(bytes);
    return is_signed ? (uint64_t)sign_extend(bits, (unsigned)bytes.size) : bits;
}

static void write_number(Buffer *blob, ElementType type, const Leaf *leaf)
{
    buffer_u8(blob, type);
    buffer_u64(blob, number_of(leaf));
    blob->size -= sizeof(uint64_t) - element_size(type);
}

static void write_string(Buffer *blob, const Leaf *leaf)
{
    buffer_u8(blob, ELEMENT_STRING);
    size_t start = blob->size;
    if (leaf->type != ELEMENT_STRING || !utf8_to_utf16(blob, leaf->bytes)) {
        blob->size = start;
        buffer_u8(blob, NULL_STRING);
    }
}

static void write_token(Buffer *blob, Token type)
{
    buffer_compressed(blob, coded_index_encode(CODED_TYPE_DEF_OR_REF, type));
}

static void write_type(Buffer *blob, ElementType kind, Token type)
{
    buffer_u8(blob, kind);
    write_token(blob, type);
}

/* The leaf is OLE's DECIMAL, which has the highest 32 bits before the others. */
static void write_decimal(Buffer *blob, Token type, const Leaf *leaf)
{
    Cursor decimal = cursor_at(leaf->bytes, sizeof(uint16_t));
    uint8_t scale = cursor_u8(&decimal), sign = cursor_u8(&decimal);
    uint32_t high = cursor_u32(&decimal);
    write_type(blob, ELEMENT_VALUE_TYPE, type);
    buffer_u8(blob, scale | (sign & DECIMAL_SIGN));
    buffer_u64(blob, cursor_u64(&decimal));
    buffer_u32(blob, high);
}

/* For an enum of another assembly, the way that the value is stored has to tell. */
static ElementType underlying_type(Converter *converter, Token type, const Leaf *leaf)
{
    const Metadata *metadata = &converter->module->metadata;
    uint32_t row = token_table(type) == TABLE_TYPE_DEF ? token_row(type) : 0;
    ROWS_EACH (field, row ? metadata_list(metadata, TYPE_DEF_FIELDS, row) : (Rows){0}) {
        ElementType element = span_at(metadata_blob(metadata, FIELD_SIGNATURE, field), 1);
        if (element_size(element) || !effort_step(&converter->streams.effort))
            return element_size(element) ? element : leaf->type;
    }
    return leaf->type;
}

/* A decimal, a date, or a member of an enum. */
static void write_value_type(Converter *converter, Token type, const Leaf *leaf)
{
    Buffer *blob = &converter->blob;
    if (leaf->type == ELEMENT_VALUE_TYPE) {
        write_decimal(blob, type, leaf);
    } else if (leaf->type == ELEMENT_R8) {
        write_type(blob, ELEMENT_VALUE_TYPE, type);
        buffer_add(blob, leaf->bytes); /* Roslyn stores a date's ticks as if they were a double. */
    } else {
        write_number(blob, underlying_type(converter, type, leaf), leaf);
        write_token(blob, type);
    }
}

/* The row for a type's signature; or zero. An enum inside a generic class seldom has a TypeSpec,
 * but its definition serves to name its members. */
static Token token_of(Converter *converter, Span signature)
{
    Cursor type = cursor_over(signature);
    ElementType element = cursor_u8(&type);
    Token token = element == ELEMENT_CLASS || element == ELEMENT_VALUE_TYPE
                      ? signature_type_token(&type)
                      : type_finder_specified(&converter->types, signature);
    if (!token && element == ELEMENT_GENERIC_INSTANCE && cursor_u8(&type) == ELEMENT_VALUE_TYPE)
        token = signature_type_token(&type);
    return metadata_has(&converter->module->metadata, token) ? token : 0;
}

/* Copies the modifiers, which both formats have first, and returns the rest of the type. */
static Span take_type(Converter *converter, Token token)
{
    Span bytes = token_table(token) == TABLE_STAND_ALONE_SIG
                     ? metadata_call_signature(&converter->module->metadata, token)
                     : (Span){0};
    if (!signature_is_field(bytes) || !effort_spend(&converter->streams.effort, bytes.size))
        return (Span){0};
    Cursor signature = cursor_over(span_skip(bytes, 1));
    signature_skip_modifiers(&signature);
    if (!signature.failed)
        buffer_add(&converter->blob, span_make(signature.bytes.data, signature.offset));
    return cursor_rest(&signature);
}

static bool is_reference_type(Span type)
{
    ElementType element = span_at(type, span_at(type, 0) == ELEMENT_GENERIC_INSTANCE);
    return element == ELEMENT_CLASS || element == ELEMENT_OBJECT || element == ELEMENT_VECTOR ||
           element == ELEMENT_ARRAY || element == ELEMENT_TYPE_VARIABLE ||
           element == ELEMENT_METHOD_VARIABLE;
}

/* A constant whose type has no row keeps its value: an enum's member as a number, and null as an
 * object. */
void convert_constant(Converter *converter, const ConstantSymbol *constant)
{
    Buffer *blob = &converter->blob;
    const Leaf *leaf = &constant->value;
    Span type = take_type(converter, constant->signature);
    ElementType element = span_at(type, 0);
    Token token = element == ELEMENT_OBJECT ? 0 : token_of(converter, type);
    bool is_null = is_reference_type(type) && !number_of(leaf);
    if (element == ELEMENT_STRING || leaf->type == ELEMENT_STRING)
        write_string(blob, leaf);
    else if (element_size(element))
        write_number(blob, element, leaf);
    else if (is_null && token)
        write_type(blob, ELEMENT_CLASS, token);
    else if (token && (element == ELEMENT_VALUE_TYPE || element == ELEMENT_GENERIC_INSTANCE))
        write_value_type(converter, token, leaf);
    else if (!is_null && element_size(leaf->type))
        write_number(blob, leaf->type, leaf);
    else
        buffer_u8(blob, ELEMENT_OBJECT);
}
