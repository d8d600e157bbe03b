/* How types nest, and the notes that keep their tokens and names where ILAsm would change them. */
#include "dis/parts.h"
#include "syntax/defaults.h"
#include "syntax/literal.h"

static bool check_depth(const Metadata *metadata, uint32_t type, Error *error)
{
    uint32_t outer = type;
    for (unsigned depth = 0; outer && depth < SIGNATURE_MAX_DEPTH / 2; depth++)
        outer = metadata_enclosing_type(metadata, outer);
    return !outer || FAIL(error, "TypeDef 0x%08x is nested in itself, or too deeply",
                          token_make(TABLE_TYPE_DEF, type));
}

bool index_nesting(Subject *subject, Error *error)
{
    const Metadata *metadata = &subject->module.metadata;
    uint32_t count = metadata->rows[TABLE_TYPE_DEF];
    subject->nesting = ARENA_NEW(&subject->arena, Nesting, count + 1);
    Rows types = metadata_all(metadata, TABLE_TYPE_DEF);
    ROWS_EACH (type, types)
        if (!check_depth(metadata, type, error))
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

/* Whether each type's row follows that of the one before it in the text. */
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

static void print_order_note(Printer *printer, Note note, uint32_t type)
{
    start_note(printer, note);
    print(printer, " ");
    print_token(printer, token_make(TABLE_TYPE_DEF, type));
    end_line(printer);
}

static void print_map_order(Printer *printer, Note note, Column parent)
{
    Table map = schema_columns[parent].table;
    if (printer->metadata->keys[map].order)
        ROWS_EACH (row, metadata_all(printer->metadata, map))
            print_order_note(printer, note, metadata_number(printer->metadata, parent, row));
}

void print_type_order(Printer *printer)
{
    const Nesting *nesting = printer->subject->nesting;
    uint32_t count = printer->metadata->rows[TABLE_TYPE_DEF], first = 1;
    if (count && !span_is(metadata_string(printer->metadata, TYPE_DEF_NAME, 1), GLOBAL_TYPE_NAME))
        print_order_note(printer, NOTE_GLOBAL_TYPE, 1);
    if (!in_text_order(nesting, 0, &first)) {
        if (in_level_order(nesting, count))
            print_note(printer, NOTE_NESTED_LAST);
        else
            for (uint32_t type = 2; type <= count; type++)
                print_order_note(printer, NOTE_TYPE_ORDER, type);
    }
    print_map_order(printer, NOTE_PROPERTY_ORDER, PROPERTY_MAP_PARENT);
    print_map_order(printer, NOTE_EVENT_ORDER, EVENT_MAP_PARENT);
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

static void print_name_split(Printer *printer, Span space, Span name, Map *noted)
{
    if (span_find(name, '.') == name.size && !span_ends_with(space, SPAN(".")))
        return;
    CLEANUP(buffer_deinit) Buffer full = {0};
    buffer_format(&full, "%.*s%s%.*s", SPAN_ARGS(space), space.size ? "." : "", SPAN_ARGS(name));
    if (default_namespace_size(buffer_span(&full)) == space.size ||
        map_insert(noted, buffer_span(&full))->value++)
        return;
    start_note(printer, NOTE_TYPE_NAME);
    print(printer, " ");
    spell_quoted(printer->text, space, '\'');
    print(printer, " ");
    spell_quoted(printer->text, name, '\'');
    end_line(printer);
}

void print_type_name_splits(Printer *printer)
{
    static const Column columns[][2] = {{TYPE_DEF_NAMESPACE, TYPE_DEF_NAME},
                                        {TYPE_REF_NAMESPACE, TYPE_REF_NAME},
                                        {EXPORTED_TYPE_NAMESPACE, EXPORTED_TYPE_NAME}};
    const Metadata *metadata = printer->metadata;
    CLEANUP(map_deinit) Map noted = {0};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        ROWS_EACH (row, metadata_all(metadata, schema_columns[columns[i][0]].table))
            print_name_split(printer, metadata_string(metadata, columns[i][0], row),
                             metadata_string(metadata, columns[i][1], row), &noted);
}
