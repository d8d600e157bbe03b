/* `.data`, and the directives that put methods into its slots. */
#include "syntax/defaults.h"
#include "text/asm/parse/grammar.h"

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
        count = parse_unsigned(parser, LARGEST_DATA / size);
        expect(parser, ']');
    }
    add_repeated(parser, bits, size, count);
}

static void add_pointer(Parser *parser, DataItem *item, size_t start)
{
    DataPointer *pointer = PARSER_NEW(parser, DataPointer);
    pointer->offset = (uint32_t)(parser->scratch.size - start);
    expect(parser, '(');
    pointer->label = parse_identifier(parser);
    expect(parser, ')');
    LIST_APPEND(&item->pointers, pointer);
    const Program *program = parser->program;
    bool is_64_bit = program->options->image.machine ? program->options->image.is_64_bit
                                                     : program->settings.is_64_bit;
    add_little_endian(parser, 0, is_64_bit ? 8 : 4);
}

static void add_data_value(Parser *parser, DataItem *item, size_t start)
{
    uint32_t type = ELEMENT_END;
    if (accept(parser, '&')) {
        add_pointer(parser, item, start);
    } else if (accept(parser, KW_BYTEARRAY)) {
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
    item.kind = accept(parser, KW_CIL)   ? DATA_CONSTANT
                : accept(parser, KW_TLS) ? DATA_PER_THREAD
                                         : DATA_WRITABLE;
    item.place = here(parser);
    if (at_name(parser)) {
        item.label = parse_identifier(parser);
        expect(parser, '=');
    }
    size_t start = parser->scratch.size;
    bool is_list = accept(parser, '{');
    do
        add_data_value(parser, &item, start);
    while (is_list && accept(parser, ','));
    if (is_list)
        expect(parser, '}');
    item.bytes = keep_scratch(parser, start);
    DataItem *kept = memcpy(PARSER_NEW(parser, DataItem), &item, sizeof item);
    LIST_APPEND(items, kept);
}

void parse_vtable(Parser *parser, Program *program)
{
    Vtable *table = PARSER_NEW(parser, Vtable);
    expect(parser, '[');
    table->fixup.count = (uint16_t)parse_unsigned(parser, UINT16_MAX);
    expect(parser, ']');
    uint32_t flags = 0;
    accept_flags(parser, PHRASES_FIXUP, &flags);
    table->fixup.flags = fixup_with_size((uint16_t)flags);
    expect(parser, KW_AT);
    table->place = here(parser);
    table->label = parse_identifier(parser);
    LIST_APPEND(&program->vtables, table);
}

bool accept_native_entry(Parser *parser, Method *method)
{
    if (now(parser) != KW_DOT_VTENTRY && now(parser) != KW_DOT_EXPORT)
        return false;
    NativeEntry *entry = method->native =
        method->native ? method->native : PARSER_NEW(parser, NativeEntry);
    entry->place = here(parser);
    if (accept(parser, KW_DOT_VTENTRY)) {
        entry->table = (uint32_t)parse_integer(parser, 1, UINT32_MAX);
        expect(parser, ':');
        entry->slot = (uint32_t)parse_integer(parser, 1, UINT16_MAX);
        return true;
    }
    advance(parser);
    entry->is_exported = true;
    expect(parser, '[');
    entry->ordinal = parse_unsigned(parser, UINT16_MAX);
    expect(parser, ']');
    if (accept(parser, KW_AS))
        entry->name = parse_identifier(parser);
    return true;
}
