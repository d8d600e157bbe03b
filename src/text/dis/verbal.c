/* The values of attributes and permission sets in words, where those assemble to the same bytes. */
#include "format/metadata/flags.h"
#include "format/metadata/serialised.h"
#include "syntax/literal.h"
#include "syntax/phrase.h"
#include "text/dis/parts.h"

enum {
    DEEPEST_VALUE = 16
};

typedef struct ValueType {
    uint8_t element;
    bool is_array;
} ValueType;

/* Fails on a size that is not minimally encoded, since it would not round-trip. */
static Span read_text(Cursor *value)
{
    size_t start = value->offset;
    Span text = cursor_counted(value);
    if (value->offset - start - text.size != compressed_size((uint32_t)text.size))
        cursor_fail(value);
    return text;
}

static bool take_prefix(Span *text, Span prefix)
{
    bool found = span_starts_with(*text, prefix);
    *text = found ? span_skip(*text, prefix.size) : *text;
    return found;
}

static bool is_assembly_named(const Metadata *metadata, uint32_t row, Span text)
{
    AssemblyIdentity identity = {.name = metadata_string(metadata, ASSEMBLY_REF_NAME, row),
                                 .culture = metadata_string(metadata, ASSEMBLY_REF_CULTURE, row)};
    for (size_t i = 0; i < COUNT_OF(identity.version); i++)
        identity.version[i] = (uint16_t)metadata_number(metadata, ASSEMBLY_REF_MAJOR + i, row);
    if (!(metadata_number(metadata, ASSEMBLY_REF_FLAGS, row) & ASSEMBLY_HAS_PUBLIC_KEY))
        identity.key_token = metadata_blob(metadata, ASSEMBLY_REF_PUBLIC_KEY, row);
    CLEANUP(buffer_deinit) Buffer spelled = {0};
    serialise_assembly(&spelled, &identity, "PublicKeyToken");
    return span_equal(buffer_span(&spelled), text);
}

/* Finds a TypeRef by its reflection name. Only top-level types of other assemblies are sought. */
static Token find_type(const Metadata *metadata, Span text)
{
    ROWS_EACH (row, metadata_all(metadata, TABLE_TYPE_REF)) {
        Span rest = text, space = metadata_string(metadata, TYPE_REF_NAMESPACE, row);
        Token scope = metadata_token(metadata, TYPE_REF_SCOPE, row);
        if (token_table(scope) == TABLE_ASSEMBLY_REF &&
            (!space.size || (take_prefix(&rest, space) && take_prefix(&rest, SPAN(".")))) &&
            take_prefix(&rest, metadata_string(metadata, TYPE_REF_NAME, row)) &&
            is_assembly_named(metadata, token_row(scope), rest))
            return token_make(TABLE_TYPE_REF, row);
    }
    return 0;
}

static void print_type_name(Printer *printer, Span name)
{
    Token type = printer_conventions(printer)->spells_types_in_attributes
                     ? find_type(printer->metadata, name)
                     : 0;
    if (type) {
        print_token(printer, type);
    } else {
        print(printer, "class ");
        spell_quoted(printer->text, name, '\'');
    }
}

static void print_type_word(Printer *printer, Cursor *value, uint8_t element)
{
    if (element == SERIALISED_TYPE || element == SERIALISED_OBJECT)
        print(printer, element == SERIALISED_TYPE ? "type" : "object");
    else if (!(element_size(element) || element == ELEMENT_STRING) ||
             !spell_item(printer->text, PHRASES_ELEMENT, element))
        cursor_fail(value);
}

static void print_number(Printer *printer, Cursor *value, ElementType type, unsigned size)
{
    uint64_t bits = load_little_endian(cursor_span(value, size));
    bool is_float = type == ELEMENT_R4 || type == ELEMENT_R8;
    bool is_signed =
        type == ELEMENT_I1 || type == ELEMENT_I2 || type == ELEMENT_I4 || type == ELEMENT_I8;
    if (type == ELEMENT_BOOLEAN && bits <= 1)
        print(printer, bits ? "true" : "false");
    else if (is_signed)
        buffer_decimal(printer->text, sign_extend(bits, size));
    else if (!is_float || !spell_float(printer->text, bits, size))
        buffer_format(printer->text, is_float || type == ELEMENT_CHAR ? "0x%04llX" : "%llu",
                      (unsigned long long)bits);
}

static void print_value(Printer *printer, Cursor *value, ValueType type, unsigned depth);

static ValueType read_value_type(Cursor *value)
{
    uint8_t first = cursor_u8(value);
    return first == ELEMENT_VECTOR ? (ValueType){cursor_u8(value), true}
                                   : (ValueType){first, false};
}

static void print_element(Printer *printer, Cursor *value, uint8_t element, unsigned depth)
{
    unsigned size = element_size(element);
    if (element == SERIALISED_OBJECT) {
        ValueType boxed = read_value_type(value);
        if (boxed.element == SERIALISED_OBJECT && !boxed.is_array)
            cursor_fail(value);
        print_value(printer, value, boxed, depth + 1);
    } else if (size) {
        print_number(printer, value, element, size);
    } else if (cursor_peek(value) == SERIALISED_NULL) {
        cursor_u8(value);
        print(printer, "nullref");
    } else if (element == SERIALISED_TYPE) {
        print_type_name(printer, read_text(value));
    } else {
        spell_quoted(printer->text, read_text(value), '\'');
    }
}

static void print_value(Printer *printer, Cursor *value, ValueType type, unsigned depth)
{
    print_type_word(printer, value, type.element);
    int32_t count = type.is_array ? (int32_t)cursor_u32(value) : 1;
    if (depth > DEEPEST_VALUE || count < -1)
        cursor_fail(value);
    if (type.is_array)
        buffer_format(printer->text, "[%d]", count);
    print(printer, "(");
    for (int32_t i = 0; i < count && !value->failed; i++) {
        print(printer, i ? " " : "");
        print_element(printer, value, type.element, depth);
    }
    print(printer, ")");
}

/* An enum is assumed to be an int32. If it has another size, the value and the blob will not end
 * together. */
static void print_named_argument(Printer *printer, Cursor *value)
{
    uint8_t kind = cursor_u8(value);
    if (kind != SERIALISED_FIELD && kind != SERIALISED_PROPERTY)
        cursor_fail(value);
    print(printer, kind == SERIALISED_FIELD ? "field " : "property ");
    ValueType type = read_value_type(value);
    if (type.element == SERIALISED_ENUM) {
        print(printer, "enum ");
        print_type_name(printer, read_text(value));
        type.element = ELEMENT_I4;
    } else {
        print_type_word(printer, value, type.element);
    }
    print(printer, type.is_array ? "[] " : " ");
    Span name = read_text(value);
    if (span_find(name, 0) < name.size)
        cursor_fail(value);
    spell_quoted(printer->text, name, '\'');
    print(printer, " = ");
    print_value(printer, value, type, 0);
}

static void print_named_arguments(Printer *printer, Cursor *value, uint32_t count,
                                  bool follow_others)
{
    for (uint32_t i = 0; i < count && !value->failed; i++) {
        print(printer, i || follow_others ? " " : "");
        print_named_argument(printer, value);
    }
    print(printer, "}");
}

static ValueType type_of_parameter(Cursor *signature)
{
    Cursor type = cursor_over(signature_skip_type(signature));
    ValueType result = read_value_type(&type);
    result.element = result.element == ELEMENT_OBJECT       ? SERIALISED_OBJECT
                     : result.element == ELEMENT_CLASS      ? SERIALISED_TYPE
                     : result.element == ELEMENT_VALUE_TYPE ? ELEMENT_I4
                                                            : result.element;
    return result;
}

static bool keep_if_whole(Printer *printer, const Cursor *value, size_t start)
{
    if (!cursor_finished(value))
        printer->text->size = start;
    return cursor_finished(value);
}

bool print_verbal_attribute(Printer *printer, Token constructor, Span blob)
{
    size_t start = printer->text->size;
    Cursor value = cursor_over(blob),
           signature = cursor_over(metadata_call_signature(printer->metadata, constructor));
    if (cursor_u16(&value) != SERIALISED_PROLOGUE)
        return false;
    uint32_t count = signature_method_head(&signature).parameter_count;
    signature_skip_type(&signature);
    print(printer, "{");
    for (uint32_t i = 0; i < count && !value.failed; i++) {
        print(printer, i ? " " : "");
        print_value(printer, &value, type_of_parameter(&signature), 0);
    }
    print_named_arguments(printer, &value, cursor_u16(&value), count);
    return keep_if_whole(printer, &value, start);
}

bool print_verbal_permission_set(Printer *printer, Span blob)
{
    size_t start = printer->text->size;
    Cursor set = cursor_over(blob);
    if (cursor_u8(&set) != '.')
        return false;
    print(printer, "{");
    for (uint32_t i = 0, count = cursor_count(&set); i < count && !set.failed; i++) {
        print(printer, i ? ", " : "");
        print_type_name(printer, read_text(&set));
        print(printer, " = {");
        Cursor value = cursor_over(read_text(&set));
        print_named_arguments(printer, &value, cursor_count(&value), false);
        if (!cursor_finished(&value))
            cursor_fail(&set);
    }
    print(printer, "}");
    return keep_if_whole(printer, &set, start);
}
