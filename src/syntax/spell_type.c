/* The types within signatures (ECMA-335 II.23.2.12), as text. */
#include "syntax/literal.h"
#include "syntax/phrase.h"
#include "syntax/soundness.h"
#include "syntax/speller.h"

Span generic_parameter_name(const Metadata *metadata, Rows parameters, uint32_t number)
{
    uint32_t row = rows_at(parameters, number);
    Span name = metadata_string(metadata, GENERIC_PARAM_NAME, row);
    ROWS_EACH (other, parameters)
        if (other < row && span_equal(metadata_string(metadata, GENERIC_PARAM_NAME, other), name))
            return (Span){0};
    return name;
}

static void spell_variable(Speller *speller, Buffer *text, bool of_method, uint32_t number)
{
    Rows parameters = of_method ? speller->method_parameters : speller->type_parameters;
    Span name = generic_parameter_name(speller->metadata, parameters, number);
    speller->used_context = true;
    buffer_text(text, of_method ? "!!" : "!");
    if (name.size)
        speller_name(speller, text, name);
    else
        buffer_decimal(text, number);
}

static void spell_dimension(Buffer *text, const int64_t *size, const int64_t *lower, bool alone)
{
    if (size && (!lower || *lower == 0)) {
        buffer_decimal(text, *size);
    } else if (lower) {
        buffer_decimal(text, *lower);
        buffer_text(text, "...");
        if (size)
            buffer_decimal(text, *lower + *size - 1);
    } else if (alone) {
        buffer_text(text, "...");
    }
}

/* ECMA-335 II.23.2.13. */
static void spell_array_shape(Buffer *text, Cursor *signature)
{
    uint32_t rank = cursor_compressed(signature), size_count = cursor_count(signature);
    Cursor sizes = *signature;
    for (uint32_t i = 0; i < size_count; i++)
        cursor_compressed(signature);
    uint32_t lower_count = cursor_count(signature);
    if (!rank || rank > MOST_DIMENSIONS || size_count > rank || lower_count > rank)
        cursor_fail(signature);

    buffer_char(text, '[');
    for (uint32_t i = 0; i < rank && !signature->failed; i++) {
        int64_t size = i < size_count ? cursor_compressed(&sizes) : 0;
        int64_t lower = i < lower_count ? cursor_compressed_signed(signature) : 0;
        if (i)
            buffer_char(text, ',');
        spell_dimension(text, i < size_count ? &size : NULL, i < lower_count ? &lower : NULL,
                        rank == 1);
    }
    buffer_char(text, ']');
}

static void spell_generic_instance(Speller *speller, Buffer *text, Cursor *signature)
{
    spell_type(speller, text, signature);
    buffer_char(text, '<');
    for (uint32_t i = 0, count = cursor_count(signature); i < count && !signature->failed; i++) {
        if (i)
            buffer_char(text, ',');
        spell_type(speller, text, signature);
    }
    buffer_char(text, '>');
}

static void spell_function_pointer(Speller *speller, Buffer *text, Cursor *signature)
{
    MethodHead head = signature_method_head(signature);
    if (head.convention & SIGNATURE_GENERIC)
        cursor_fail(signature);
    buffer_text(text, "method ");
    spell_all_flags(text, PHRASES_CONVENTION, head.convention);
    spell_type(speller, text, signature);
    buffer_text(text, " *");
    spell_parameter_types(speller, text, signature, head.parameter_count);
}

static void spell_modified(Speller *speller, Buffer *text, Cursor *signature, const char *opening)
{
    Token modifier = signature_type_token(signature);
    spell_type(speller, text, signature);
    buffer_text(text, opening);
    spell_token(speller, text, modifier);
    buffer_char(text, ')');
}

static void spell_named(Speller *speller, Buffer *text, Cursor *signature, const char *keyword)
{
    Token type = signature_type_token(signature);
    if (token_table(type) == TABLE_TYPE_SPEC)
        cursor_fail(signature);
    buffer_text(text, keyword);
    spell_token(speller, text, type);
}

static void spell_suffixed(Speller *speller, Buffer *text, Cursor *signature, const char *suffix)
{
    spell_type(speller, text, signature);
    buffer_text(text, suffix);
}

static void spell_element(Speller *speller, Buffer *text, Cursor *signature)
{
    uint8_t element = cursor_u8(signature);
    switch (element) {
    case ELEMENT_CLASS:
        spell_named(speller, text, signature, "class ");
        break;
    case ELEMENT_VALUE_TYPE:
        spell_named(speller, text, signature, "valuetype ");
        break;
    case ELEMENT_GENERIC_INSTANCE:
        spell_generic_instance(speller, text, signature);
        break;
    case ELEMENT_TYPE_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        spell_variable(speller, text, element == ELEMENT_METHOD_VARIABLE,
                       cursor_compressed(signature));
        break;
    case ELEMENT_VECTOR:
        spell_suffixed(speller, text, signature, "[]");
        break;
    case ELEMENT_BY_REF:
        spell_suffixed(speller, text, signature, "&");
        break;
    case ELEMENT_POINTER:
        spell_suffixed(speller, text, signature, "*");
        break;
    case ELEMENT_PINNED:
        spell_suffixed(speller, text, signature, " pinned");
        break;
    case ELEMENT_ARRAY:
        spell_type(speller, text, signature);
        spell_array_shape(text, signature);
        break;
    case ELEMENT_REQUIRED_MODIFIER:
        spell_modified(speller, text, signature, " modreq(");
        break;
    case ELEMENT_OPTIONAL_MODIFIER:
        spell_modified(speller, text, signature, " modopt(");
        break;
    case ELEMENT_FUNCTION_POINTER:
        spell_function_pointer(speller, text, signature);
        break;
    default:
        if (!spell_item(text, PHRASES_ELEMENT, element))
            cursor_fail(signature);
    }
}

void spell_type(Speller *speller, Buffer *text, Cursor *signature)
{
    if (++speller->depth > DEEPEST_SPELLING || speller_is_full(speller, text))
        cursor_fail(signature);
    else
        spell_element(speller, text, signature);
    speller->depth--;
    if (signature->failed) {
        buffer_char(text, '?');
        speller->failed = true;
    }
}

void spell_parameter_types(Speller *speller, Buffer *text, Cursor *signature, uint32_t count)
{
    buffer_char(text, '(');
    for (uint32_t i = 0; i < count && !signature->failed; i++) {
        if (i)
            buffer_text(text, ", ");
        if (cursor_peek(signature) == ELEMENT_SENTINEL) {
            cursor_u8(signature);
            buffer_text(text, "..., ");
        }
        spell_type(speller, text, signature);
    }
    buffer_char(text, ')');
}
