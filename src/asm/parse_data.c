/* `.data`. */
#include "asm/grammar.h"

enum {
    LARGEST_ITEM = 1 << 28
};

/* `int32(5)`, and after either that or a bare `int32`, a count: `[10]`. */
static void add_numbers(Parser *parser, ElementType type)
{
    unsigned size = element_size(type);
    uint64_t bits = 0;
    if (accept(parser, '(')) {
        bits = type == ELEMENT_R4 || type == ELEMENT_R8 ? parse_float(parser, size, false)
                                                        : parse_bits(parser, size);
        expect(parser, ')');
    }
    uint32_t count = 1;
    if (accept(parser, '[')) {
        count = parse_unsigned(parser, LARGEST_ITEM / size);
        expect(parser, ']');
    }
    while (count-- > 0)
        add_little_endian(parser, bits, size);
}

static void add_data_value(Parser *parser)
{
    uint32_t type = ELEMENT_END;
    if (accept(parser, KW_BYTEARRAY)) {
        add_bytes(parser, '(', ')');
    } else if (accept(parser, KW_CHAR)) {
        expect(parser, '*');
        expect(parser, '(');
        add_utf16(parser);
        buffer_u16(&parser->scratch, 0);
        expect(parser, ')');
    } else if (accept_phrase(parser, PHRASES_ELEMENT, &type) && element_size(type)) {
        add_numbers(parser, type);
    } else {
        expected(parser, "data, such as `bytearray (01 02)` or `int32(1)`");
    }
}

void parse_data(Parser *parser, DataItems *items, DataItem item)
{
    item.writable = !accept(parser, KW_CIL);
    item.place = here(parser);
    if (at_name(parser)) {
        item.label = parse_name(parser);
        expect(parser, '=');
    }
    size_t start = parser->scratch.size;
    bool is_list = accept(parser, '{');
    do
        add_data_value(parser);
    while (is_list && accept(parser, ','));
    if (is_list)
        expect(parser, '}');
    item.bytes = keep_scratch(parser, start);
    DataItem *kept = memcpy(PARSER_NEW(parser, DataItem), &item, sizeof item);
    LIST_APPEND(items, kept);
}
