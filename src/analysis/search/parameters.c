#include "analysis/search/parameters.h"

#include "base/text.h"
#include "format/metadata/module.h"
#include "format/pdb/names.h"
#include "syntax/speller.h"

typedef struct ParameterReader {
    const Metadata *metadata;
    Token method; /* Never a MethodSpec. */
    Cursor signature;
    unsigned depth;
} ParameterReader;

/* Leaves the reader at the first parameter, and returns how many there are. */
static uint32_t reader_init(ParameterReader *reader, const Metadata *metadata, Token method)
{
    if (token_table(method) == TABLE_METHOD_SPEC)
        method = metadata_token(metadata, METHOD_SPEC_METHOD, token_row(method));
    *reader = (ParameterReader){
        metadata, method, .signature = cursor_over(metadata_call_signature(metadata, method))};
    MethodHead head = signature_method_head(&reader->signature);
    signature_skip_type(&reader->signature);
    return head.parameter_count;
}

/* A reader for the next type alone. Its cursor has failed if types are nested too deeply. */
static ParameterReader take_type(ParameterReader *reader)
{
    ParameterReader inner = *reader;
    if (cursor_peek(&reader->signature) == ELEMENT_SENTINEL)
        cursor_u8(&reader->signature);
    inner.signature = cursor_over(signature_skip_type(&reader->signature));
    signature_skip_modifiers(&inner.signature);
    if (++inner.depth > SIGNATURE_MAX_DEPTH)
        cursor_fail(&inner.signature);
    return inner;
}

static const char *keyword_of(ElementType element)
{
    static const char *const keywords[] = {
#define PRIMITIVE(id, keyword) [ELEMENT_##id] = (keyword),
#include "format/pdb/primitives.def"
    };
    return element < COUNT_OF(keywords) ? keywords[element] : NULL;
}

/* Empty where the definition is in another module, since a reference has only the number. */
static Span name_of_variable(const ParameterReader *reader, ElementType element, uint32_t number)
{
    Token owner = element == ELEMENT_METHOD_VARIABLE
                      ? reader->method
                      : type_of_callee(reader->metadata, reader->method);
    if (token_table(owner) != TABLE_METHOD && token_table(owner) != TABLE_TYPE_DEF)
        return (Span){0};
    return generic_parameter_name(
        reader->metadata, metadata_find(reader->metadata, GENERIC_PARAM_OWNER, owner), number);
}

/* Spelling. */

static void spell(Buffer *text, ParameterReader type);

static void spell_list(Buffer *text, ParameterReader *reader, uint32_t count)
{
    for (uint32_t i = 0; i < count && !reader->signature.failed; i++) {
        buffer_text(text, i ? ", " : "");
        spell(text, take_type(reader));
    }
}

static void spell_named(Buffer *text, ParameterReader *type, bool is_generic)
{
    if (is_generic)
        cursor_u8(&type->signature);
    Token token = signature_type_token(&type->signature);
    if (is_generic && metadata_type_is(type->metadata, token, "System", "Nullable`1")) {
        spell_list(text, type, cursor_compressed(&type->signature));
        buffer_char(text, '?');
        return;
    }
    buffer_add(text, metadata_type_is(type->metadata, token, "System", "Decimal")
                         ? SPAN("decimal")
                         : name_of_token_alone(type->metadata, token));
    if (!is_generic)
        return;
    buffer_char(text, '<');
    spell_list(text, type, cursor_compressed(&type->signature));
    buffer_char(text, '>');
}

static void spell_variable(Buffer *text, ParameterReader *type, ElementType element)
{
    uint32_t number = cursor_compressed(&type->signature);
    buffer_add(text, name_of_variable(type, element, number));
    if (!name_of_variable(type, element, number).size)
        buffer_format(text, "%s%u", element == ELEMENT_METHOD_VARIABLE ? "!!" : "!", number);
}

static void spell_array(Buffer *text, ParameterReader *type, ElementType element)
{
    enum {
        HIGHEST_RANK = 32
    };
    spell(text, take_type(type));
    uint32_t rank = element == ELEMENT_ARRAY ? cursor_compressed(&type->signature) : 1;
    buffer_char(text, '[');
    buffer_fill(text, ',', MINIMUM(MAXIMUM(rank, 1), HIGHEST_RANK) - 1);
    buffer_char(text, ']');
}

static void spell(Buffer *text, ParameterReader type)
{
    ElementType element = cursor_u8(&type.signature);
    switch (element) {
    case ELEMENT_BY_REF:
    case ELEMENT_POINTER:
        buffer_text(text, element == ELEMENT_BY_REF ? "ref " : "");
        spell(text, take_type(&type));
        buffer_text(text, element == ELEMENT_POINTER ? "*" : "");
        break;
    case ELEMENT_VECTOR:
    case ELEMENT_ARRAY:
        spell_array(text, &type, element);
        break;
    case ELEMENT_CLASS:
    case ELEMENT_VALUE_TYPE:
    case ELEMENT_GENERIC_INSTANCE:
        spell_named(text, &type, element == ELEMENT_GENERIC_INSTANCE);
        break;
    case ELEMENT_TYPE_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        spell_variable(text, &type, element);
        break;
    default:
        buffer_text(text, keyword_of(element)          ? keyword_of(element)
                          : element_type_name(element) ? element_type_name(element)
                                                       : "delegate*");
    }
}

void parameter_types_spell(Buffer *text, const Metadata *metadata, Token method)
{
    ParameterReader reader;
    uint32_t count = reader_init(&reader, metadata, method);
    buffer_char(text, '(');
    spell_list(text, &reader, count);
    buffer_char(text, ')');
}

/* Reading what the user typed. */

/* The offset of the first such byte that is in no brackets; or the text's size. */
static size_t find_outside_brackets(Span text, uint8_t byte)
{
    size_t at = 0;
    for (int depth = 0; at < text.size && (depth || text.data[at] != byte); at++)
        depth += !!strchr("<[(", text.data[at]) - !!strchr(">])", text.data[at]);
    return at;
}

static bool take_suffix(Span *text, const char *suffix)
{
    bool has_it = span_ends_with(*text, span_of(suffix));
    *text = span_trim(span_make(text->data, text->size - (has_it ? strlen(suffix) : 0)));
    return has_it;
}

/* Removes the next type of a list, and gives it without what does not tell types apart: its
 * modifiers, its assembly, and a name after it. */
static Span take_written_type(Span *list, bool *is_by_ref)
{
    static const char *const modifiers[] = {"this ", "params ", "scoped ", "ref ",      "readonly ",
                                            "out ",  "in ",     "class ",  "valuetype "};
    Span type = span_trim(span_make(list->data, find_outside_brackets(*list, ',')));
    *list = span_skip(*list, find_outside_brackets(*list, ',') + 1);
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        *is_by_ref |= span_starts_with(type, SPAN("ref ")) ||
                      span_starts_with(type, SPAN("out ")) || span_starts_with(type, SPAN("in "));
        type = span_take(&type, span_of(modifiers[i])) ? span_trim(type) : type;
    }
    if (span_at(type, 0) == '[')
        type = span_skip(type, span_find(type, ']') + 1);
    size_t space = find_outside_brackets(type, ' ');
    uint8_t next = span_at(span_trim(span_skip(type, space)), 0);
    if ((isalpha(next) || next == '_') && !span_starts_with(type, SPAN("native ")))
        type.size = space;
    *is_by_ref |= take_suffix(&type, "&");
    return type;
}

/* Matching. */

static bool matches(ParameterReader type, Span text);

static bool list_matches(ParameterReader *reader, uint32_t count, Span list)
{
    list = span_trim(list);
    for (uint32_t i = 0; i < count; i++) {
        bool is_by_ref = false;
        ParameterReader type = take_type(reader);
        Span text = take_written_type(&list, &is_by_ref);
        if (!span_is(text, "*") &&
            (!text.size || is_by_ref != (cursor_peek(&type.signature) == ELEMENT_BY_REF) ||
             !matches(type, text)))
            return false;
    }
    return !list.size;
}

static bool name_matches(const ParameterReader *type, Token token, Span text)
{
    CLEANUP(buffer_deinit) Buffer name = {0}, wanted = {0};
    name_type_token(&name, type->metadata, token);
    name_normalize(&wanted, span_is(text, "decimal") ? SPAN("System.Decimal") : text);
    return name_has_tail(buffer_span(&name), buffer_span(&wanted));
}

/* Appends the type arguments of `Outer<A>.Inner<B>` as one list. */
static void list_arguments(Buffer *list, Span text)
{
    while ((text = span_skip(text, span_find(text, '<') + 1)).size) {
        size_t size = find_outside_brackets(text, '>');
        buffer_text(list, list->size ? "," : "");
        buffer_add(list, span_make(text.data, size));
        text = span_skip(text, size);
    }
}

/* A generic type that is written without its arguments stands for any of its instances. */
static bool instance_matches(ParameterReader *type, Span text)
{
    cursor_u8(&type->signature);
    Token token = signature_type_token(&type->signature);
    uint32_t count = cursor_compressed(&type->signature);
    if (take_suffix(&text, "?") && metadata_type_is(type->metadata, token, "System", "Nullable`1"))
        return matches(take_type(type), text);
    if (span_take(&text, SPAN("(")))
        return take_suffix(&text, ")") && name_matches(type, token, SPAN("System.ValueTuple")) &&
               list_matches(type, count, text);
    CLEANUP(buffer_deinit) Buffer arguments = {0};
    list_arguments(&arguments, text);
    return name_matches(type, token, text) &&
           (!arguments.size || list_matches(type, count, buffer_span(&arguments)));
}

/* C# puts the outermost array's brackets first, and IL last. Either order fits. */
static bool array_matches(ParameterReader *type, ElementType element, Span text)
{
    ParameterReader inner = take_type(type);
    uint32_t rank = element == ELEMENT_ARRAY ? cursor_compressed(&type->signature) : 1;
    for (size_t at = 0; (at += find_outside_brackets(span_skip(text, at), '[')) < text.size; at++) {
        size_t end = at + span_find(span_skip(text, at), ']');
        uint32_t commas = 0;
        for (size_t i = at; i < end; i++)
            commas += text.data[i] == ',';
        if (commas + 1 == rank) {
            CLEANUP(buffer_deinit) Buffer rest = {0};
            buffer_add(&rest, span_make(text.data, at));
            buffer_add(&rest, span_skip(text, end + 1));
            return matches(inner, span_trim(buffer_span(&rest)));
        }
        at = MINIMUM(end, text.size - 1);
    }
    return false;
}

/* A reference lacks the names, so there any name of the usual form fits: `T` or `TKey`. */
static bool variable_matches(ParameterReader *type, ElementType element, Span text)
{
    uint32_t number = cursor_compressed(&type->signature), written;
    if (span_take(&text, element == ELEMENT_METHOD_VARIABLE ? SPAN("!!") : SPAN("!")) &&
        parse_number(text, 10, &written))
        return written == number;
    Span name = name_of_variable(type, element, number);
    return name.size
               ? span_equal(name, text)
               : isupper(span_at(text, 0)) &&
                     (text.size == 1 || (span_at(text, 0) == 'T' && !islower(span_at(text, 1))));
}

static bool primitive_matches(ParameterReader type, ElementType element, Span text)
{
    CLEANUP(speller_deinit) Speller speller;
    CLEANUP(buffer_deinit) Buffer in_il = {0}, in_system = {0};
    speller_init(&speller, type.metadata);
    spell_type(&speller, &in_il, &type.signature);
    buffer_format(&in_system, "System.%s", element_type_name(element));
    return (keyword_of(element) && span_is(text, keyword_of(element))) ||
           (element == ELEMENT_OBJECT && span_is(text, "dynamic")) ||
           span_equal(buffer_span(&in_il), text) || name_has_tail(buffer_span(&in_system), text);
}

static bool matches(ParameterReader type, Span text)
{
    const ParameterReader whole = type;
    ElementType element = cursor_u8(&type.signature);
    if (span_is(text, "*"))
        return true;
    if (element == ELEMENT_CLASS || element == ELEMENT_STRING || element == ELEMENT_OBJECT ||
        element == ELEMENT_VECTOR || element == ELEMENT_TYPE_VARIABLE ||
        element == ELEMENT_METHOD_VARIABLE)
        take_suffix(&text, "?");
    switch (element) {
    case ELEMENT_BY_REF:
        return matches(take_type(&type), text);
    case ELEMENT_POINTER:
        return take_suffix(&text, "*") && matches(take_type(&type), text);
    case ELEMENT_VECTOR:
    case ELEMENT_ARRAY:
        return array_matches(&type, element, text);
    case ELEMENT_CLASS:
    case ELEMENT_VALUE_TYPE:
        return name_matches(&type, signature_type_token(&type.signature), text);
    case ELEMENT_GENERIC_INSTANCE:
        return instance_matches(&type, text);
    case ELEMENT_TYPE_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        return variable_matches(&type, element, text);
    case ELEMENT_FUNCTION_POINTER:
        return span_starts_with(text, SPAN("delegate*")) || span_is(text, "method");
    default:
        return element_type_name(element) && primitive_matches(whole, element, text);
    }
}

bool parameters_are_spelled(const Metadata *metadata, Token method, Span list)
{
    ParameterReader reader;
    uint32_t count = reader_init(&reader, metadata, method);
    return list_matches(&reader, count, list);
}
