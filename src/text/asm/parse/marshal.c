/* `marshal(…)`: native types (ECMA-335 II.7.4). */
#include "syntax/native_type.h"
#include "text/asm/parse/grammar.h"

enum {
    VARIANT_VECTOR = 0x1000,
    VARIANT_ARRAY = 0x2000,
    VARIANT_BY_REF = 0x4000,
};

static void add_number(Parser *parser)
{
    buffer_compressed(&parser->scratch, parse_unsigned(parser, COMPRESSED_MAX));
}

static void add_custom(Parser *parser)
{
    Span strings[4] = {0};
    size_t count = 0;
    expect(parser, '(');
    do
        strings[count++] = parse_string(parser);
    while (count < COUNT_OF(strings) && accept(parser, ','));
    if (count % 2)
        expect(parser, ',');
    expect(parser, ')');
    buffer_u8(&parser->scratch, NATIVE_CUSTOM);
    buffer_fill(&parser->scratch, 0, COUNT_OF(strings) - count);
    for (size_t i = 0; i < count; i++)
        buffer_counted(&parser->scratch, strings[i]);
}

static void add_safe_array(Parser *parser)
{
    uint32_t element = 0;
    accept_phrase(parser, PHRASES_VARIANT, &element);
    for (;;) {
        if (accept(parser, '&')) {
            element |= VARIANT_BY_REF;
        } else if (accept(parser, KW_VECTOR)) {
            element |= VARIANT_VECTOR;
        } else if (accept(parser, '[')) {
            element |= VARIANT_ARRAY;
            expect(parser, ']');
        } else {
            break;
        }
    }
    Span type_name = accept(parser, ',') ? parse_string(parser) : (Span){0};
    buffer_u8(&parser->scratch, NATIVE_SAFE_ARRAY);
    buffer_compressed(&parser->scratch, element);
    buffer_counted(&parser->scratch, type_name);
}

static void add_simple_type(Parser *parser)
{
    uint32_t type = 0;
    if (!accept_phrase(parser, PHRASES_NATIVE, &type))
        return;
    buffer_u8(&parser->scratch, type);
    if (native_type_is_interface(type) && accept(parser, '(')) {
        expect(parser, KW_IIDPARAM);
        expect(parser, '=');
        add_number(parser);
        expect(parser, ')');
    }
}

static void add_fixed(Parser *parser)
{
    bool is_string = accept(parser, KW_SYSSTRING);
    if (!is_string && !accept(parser, KW_ARRAY))
        expected(parser, "`sysstring` or `array`");
    buffer_u8(&parser->scratch, is_string ? NATIVE_FIXED_STRING : NATIVE_FIXED_ARRAY);
    expect(parser, '[');
    add_number(parser);
    expect(parser, ']');
    if (!is_string)
        add_simple_type(parser);
}

/* `[size + parameter]`, either of which may be left out. */
static void add_array_sizes(Parser *parser)
{
    bool has_size = now(parser) == SYMBOL_INTEGER;
    uint32_t size = has_size ? parse_unsigned(parser, COMPRESSED_MAX) : 0;
    bool has_parameter = accept(parser, '+');
    if (has_parameter)
        add_number(parser);
    else if (has_size)
        buffer_u8(&parser->scratch, 0);
    if (has_size) {
        buffer_compressed(&parser->scratch, size);
        buffer_u8(&parser->scratch, has_parameter);
    }
    expect(parser, ']');
}

static void add_native_type(Parser *parser)
{
    size_t start = parser->scratch.size;
    if (accept(parser, KW_CUSTOM))
        add_custom(parser);
    else if (accept(parser, KW_SAFEARRAY))
        add_safe_array(parser);
    else if (accept(parser, KW_FIXED))
        add_fixed(parser);
    else
        add_simple_type(parser);

    while (now(parser) == '*' || now(parser) == '[') {
        uint8_t prefix = now(parser) == '*' ? NATIVE_POINTER : NATIVE_ARRAY;
        advance(parser);
        if (prefix == NATIVE_ARRAY && parser->scratch.size == start)
            buffer_u8(&parser->scratch, NATIVE_UNSPECIFIED);
        buffer_insert(&parser->scratch, start, MAP_KEY(prefix));
        if (prefix == NATIVE_ARRAY)
            add_array_sizes(parser);
    }
}

void accept_marshal(Parser *parser, Declared *owner)
{
    if (!accept(parser, KW_MARSHAL))
        return;
    size_t start = parser->scratch.size;
    expect(parser, '(');
    if (now(parser) == '{')
        add_bytes(parser, '{', '}');
    else
        add_native_type(parser);
    if (!accept(parser, ')'))
        expected(parser, "a native type or `)`");
    Span descriptor = keep_scratch(parser, start);
    if (owner) {
        extras_of(parser, owner)->has_marshal = true;
        owner->extras->marshal = descriptor;
    }
}
