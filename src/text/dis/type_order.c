/* How types nest, and the notes that keep their tokens where ILAsm would change them. */
#include "base/memory.h"
#include "format/metadata/module.h"
#include "syntax/defaults.h"
#include "syntax/soundness.h"
#include "text/dis/parts.h"

/* The walk outwards stops at the first enclosing type whose depth is already known. */
static bool check_depth(const Metadata *metadata, uint32_t type, uint8_t *depths, Error *error)
{
    uint32_t outer = type;
    unsigned depth = 0;
    for (; outer && !depths[outer] && depth <= DEEPEST_CLASS_NESTING; depth++)
        outer = metadata_enclosing_type(metadata, outer);
    depth += depths[outer];
    depths[type] = (uint8_t)depth;
    return depth <= DEEPEST_CLASS_NESTING ||
           FAIL(error, "TypeDef 0x%08x is nested in itself, or too deeply: the limit is %d",
                token_make(TABLE_TYPE_DEF, type), DEEPEST_CLASS_NESTING);
}

bool index_nesting(Subject *subject, Error *error)
{
    const Metadata *metadata = &subject->module.metadata;
    uint32_t count = metadata->rows[TABLE_TYPE_DEF];
    subject->nesting = ARENA_NEW(&subject->arena, Nesting, count + 1);
    if (metadata_enclosing_type(metadata, token_row(GLOBAL_TYPE)))
        return FAIL(error, "the metadata is damaged: the global type is nested in another");
    Rows types = metadata_all(metadata, TABLE_TYPE_DEF);
    CLEANUP(memory_release) uint8_t *depths = memory_allocate(count + 1, 1);
    ROWS_EACH (type, types)
        if (!check_depth(metadata, type, depths, error))
            return false;
    if (subject->options->diffable)
        types = sort_rows(metadata, types, TYPE_DEF_NAME, &subject->arena);
    while (count > 0) {
        uint32_t type = rows_at(types, --count);
        Nesting *outer = &subject->nesting[metadata_enclosing_type(metadata, type)];
        subject->nesting[type].next_sibling = outer->first_child;
        outer->first_child = type;
    }
    return true;
}

/* Whether the TypeDef rows are in depth-first order, as the text declares them. */
static bool in_text_order(const Nesting *nesting, uint32_t outer, uint32_t *expected)
{
    for (uint32_t type = nesting[outer].first_child; type; type = nesting[type].next_sibling)
        if (type != (*expected)++ || !in_text_order(nesting, type, expected))
            return false;
    return true;
}

/* Roslyn's order: the outermost types, then those nested in them, and so on. */
static bool in_level_order(const Nesting *nesting, uint32_t count)
{
    uint32_t expected = 1;
    for (uint32_t outer = 0; outer <= count; outer++)
        for (uint32_t type = nesting[outer].first_child; type; type = nesting[type].next_sibling)
            if (type != expected++ || type <= outer)
                return false;
    return true;
}

static uint32_t last_outermost(const Nesting *nesting)
{
    uint32_t type = nesting[0].first_child;
    while (nesting[type].next_sibling)
        type = nesting[type].next_sibling;
    return type;
}

static void print_order_note(Printer *printer, Note note, uint32_t type)
{
    start_note(printer, note);
    print(printer, " ");
    print_token(printer, token_make(TABLE_TYPE_DEF, type));
    end_line(printer);
}

static void print_map_order(Printer *printer, Note note, Column parent, Column list)
{
    const Metadata *metadata = printer->metadata;
    CLEANUP(vector_deinit) Numbers types = {0};
    CLEANUP(memory_release)
    bool *is_listed = memory_allocate(metadata->rows[TABLE_TYPE_DEF] + 1, 1);
    bool is_sorted = true;
    ROWS_EACH (row, metadata_all(metadata, schema_columns[parent].table)) {
        Token type = metadata_token(metadata, parent, row);
        if (!metadata_has(metadata, type) || is_listed[token_row(type)] ||
            !rows_count(metadata_list(metadata, list, row)))
            continue;
        is_listed[token_row(type)] = true;
        is_sorted &= !types.count || *VECTOR_LAST(&types) < token_row(type);
        VECTOR_PUSH(&types, token_row(type));
    }
    for (size_t i = 0; !is_sorted && i < types.count; i++)
        print_order_note(printer, note, types.items[i]);
}

void print_type_order(Printer *printer)
{
    const Nesting *nesting = printer->subject->nesting;
    uint32_t count = printer->metadata->rows[TABLE_TYPE_DEF], first = 1;
    if (!metadata_type_is(printer->metadata, GLOBAL_TYPE, "", GLOBAL_TYPE_NAME))
        print_order_note(printer, NOTE_GLOBAL_TYPE, 1);
    if (!in_text_order(nesting, 0, &first)) {
        if (in_level_order(nesting, count))
            print_order_note(printer, NOTE_NESTED_LAST, last_outermost(nesting));
        else
            for (uint32_t type = 2; type <= count; type++)
                print_order_note(printer, NOTE_TYPE_ORDER, type);
    }
    print_map_order(printer, NOTE_PROPERTY_ORDER, PROPERTY_MAP_PARENT, PROPERTY_MAP_PROPERTIES);
    print_map_order(printer, NOTE_EVENT_ORDER, EVENT_MAP_PARENT, EVENT_MAP_EVENTS);
}

void print_type_list(Printer *printer)
{
    print_line(printer, ".typelist");
    open_block(printer);
    for (uint32_t type = 2; type <= printer->metadata->rows[TABLE_TYPE_DEF]; type++) {
        start_line(printer, "");
        print_token(printer, token_make(TABLE_TYPE_DEF, type));
        end_line(printer);
    }
    close_block(printer);
    end_line(printer);
}
