/* The values of attributes and permission sets, written out in words (ECMA-335 II.21, II.23.3). */
#include "format/metadata/flags.h"
#include "format/metadata/serialised.h"
#include "text/asm/parse/grammar.h"

enum {
    MOST_ELEMENTS = 1 << 24,
};

static void spell_assembly_identity(const Parser *parser, Buffer *text, Span alias)
{
    const Assembly *assembly = parser->program->assembly_refs.first;
    while (assembly && !span_equal(assembly->alias, alias))
        assembly = assembly->next;
    assembly = assembly ? assembly : &(Assembly){.is.name = alias};
    AssemblyIdentity identity = {.name = assembly->is.name, .culture = assembly->culture};
    memcpy(identity.version, assembly->version, sizeof identity.version);
    if (!(assembly->is.flags & ASSEMBLY_HAS_PUBLIC_KEY))
        identity.key_token = assembly->public_key;
    /* Compilers and ilasm capitalise this label differently. */
    serialise_assembly(text, &identity,
                       is_exact_here(parser) ? "PublicKeyToken" : "Publickeytoken");
}

/* Returns the scope of the outermost type. */
static const Reference *spell_reflection_path(Buffer *text, const Reference *type)
{
    const Reference *scope = type->parent;
    if (scope && scope->kind == REFERENCE_TYPE) {
        scope = spell_reflection_path(text, scope);
        buffer_char(text, '+');
    }
    buffer_add(text, type->name);
    return scope;
}

/* `class 'text'`, or a class name, which is converted to its reflection name. */
static void add_type_name(Parser *parser)
{
    if (accept(parser, KW_CLASS)) {
        buffer_counted(&parser->scratch, parse_quoted(parser));
        return;
    }
    const Reference *type = parse_class_name(parser);
    size_t start = parser->scratch.size;
    const Reference *scope = type ? spell_reflection_path(&parser->scratch, type) : NULL;
    if (scope && scope->kind == REFERENCE_ASSEMBLY)
        spell_assembly_identity(parser, &parser->scratch, scope->name);
    buffer_insert_compressed(&parser->scratch, start, (uint32_t)(parser->scratch.size - start));
}

static uint32_t parse_value_type(Parser *parser)
{
    uint32_t type = ELEMENT_END;
    if (accept(parser, KW_TYPE))
        return SERIALISED_TYPE;
    if (!accept_phrase(parser, PHRASES_ELEMENT, &type) ||
        !(element_size(type) || type == ELEMENT_STRING || type == ELEMENT_OBJECT))
        expected(parser, "a value, such as `int32(1)` or `string('text')`");
    return type == ELEMENT_OBJECT ? SERIALISED_OBJECT : type;
}

static void add_value(Parser *parser, bool with_type);

static void add_element(Parser *parser, uint32_t type)
{
    if (type == SERIALISED_OBJECT)
        add_value(parser, true);
    else if (element_size(type))
        add_little_endian(parser, parse_number_of_type(parser, type), element_size(type));
    else if (accept(parser, KW_NULLREF))
        buffer_u8(&parser->scratch, SERIALISED_NULL);
    else if (type == SERIALISED_TYPE)
        add_type_name(parser);
    else
        buffer_counted(&parser->scratch, parse_quoted(parser));
}

/* `[3](1 2)`: the elements that are left out are zero, or null. */
static void add_array(Parser *parser, uint32_t type)
{
    int64_t count = parse_integer(parser, -1, MOST_ELEMENTS);
    buffer_u32(&parser->scratch, (uint32_t)count);
    expect(parser, ']');
    expect(parser, '(');
    for (; now(parser) != ')' && now(parser) != SYMBOL_END; count--)
        add_element(parser, type);
    if (count > 0 && type != SERIALISED_OBJECT)
        add_repeated(parser, element_size(type) ? 0 : SERIALISED_NULL,
                     MAXIMUM(element_size(type), 1), (size_t)count);
}

static void add_value(Parser *parser, bool with_type)
{
    if (accept(parser, KW_BYTEARRAY)) {
        add_bytes(parser, '(', ')');
        return;
    }
    parser_descend(parser, &parser->depth, SIGNATURE_MAX_DEPTH);
    uint32_t type = parse_value_type(parser);
    bool is_array = accept(parser, '[');
    if (with_type && is_array)
        buffer_u8(&parser->scratch, ELEMENT_VECTOR);
    if (with_type && (is_array || type != SERIALISED_OBJECT))
        buffer_u8(&parser->scratch, type);
    if (is_array) {
        add_array(parser, type);
    } else {
        expect(parser, '(');
        add_element(parser, type);
    }
    expect(parser, ')');
    parser->depth--;
}

static void add_member_type(Parser *parser)
{
    size_t start = parser->scratch.size;
    if (accept(parser, KW_ENUM)) {
        buffer_u8(&parser->scratch, SERIALISED_ENUM);
        add_type_name(parser);
    } else {
        buffer_u8(&parser->scratch, parse_value_type(parser));
    }
    for (uint8_t vector = ELEMENT_VECTOR; accept(parser, '['); expect(parser, ']'))
        buffer_insert(&parser->scratch, start, MAP_KEY(vector));
}

static bool at_named_argument(const Parser *parser)
{
    return now(parser) == KW_FIELD || now(parser) == KW_PROPERTY;
}

/* Returns the number of named arguments, and takes the closing `}`. */
static uint32_t add_named_arguments(Parser *parser)
{
    uint32_t count = 0;
    for (; at_named_argument(parser); count++) {
        buffer_u8(&parser->scratch,
                  now(parser) == KW_FIELD ? SERIALISED_FIELD : SERIALISED_PROPERTY);
        advance(parser);
        add_member_type(parser);
        buffer_counted(&parser->scratch, parse_name(parser));
        expect(parser, '=');
        add_value(parser, false);
    }
    if (!accept(parser, '}'))
        expected(parser, "`field`, `property` or `}`");
    return count;
}

void add_verbal_attribute(Parser *parser)
{
    expect(parser, '{');
    buffer_u16(&parser->scratch, SERIALISED_PROLOGUE);
    while (now(parser) != '}' && now(parser) != SYMBOL_END && !at_named_argument(parser))
        add_value(parser, false);
    size_t count_offset = parser->scratch.size;
    buffer_u16(&parser->scratch, 0);
    uint32_t count = add_named_arguments(parser);
    store_u16(parser->scratch.data + count_offset, (uint16_t)count);
}

static void add_permission(Parser *parser)
{
    add_type_name(parser);
    expect(parser, '=');
    expect(parser, '{');
    size_t start = parser->scratch.size;
    buffer_insert_compressed(&parser->scratch, start, add_named_arguments(parser));
    buffer_insert_compressed(&parser->scratch, start, (uint32_t)(parser->scratch.size - start));
}

void add_verbal_permission_set(Parser *parser)
{
    expect(parser, '{');
    buffer_char(&parser->scratch, '.');
    size_t start = parser->scratch.size;
    uint32_t count = 0;
    while (now(parser) != '}' && now(parser) != SYMBOL_END) {
        add_permission(parser);
        count++;
        if (!accept(parser, ','))
            break;
    }
    expect(parser, '}');
    buffer_insert_compressed(&parser->scratch, start, count);
}
