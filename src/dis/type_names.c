/* The notes on names of types that do not split into namespace and name where ILAsm splits them. */
#include "dis/parts.h"
#include "syntax/defaults.h"
#include "syntax/literal.h"
#include "syntax/twins.h"

typedef struct Split {
    Span full;
    size_t space_size;
} Split;

typedef struct Splits {
    VECTOR(Split) unusual;
    Map sizes; /* Of the namespace, plus one, by full name. */
    Buffer full;
} Splits;

static void splits_deinit(Splits *splits)
{
    vector_deinit(&splits->unusual);
    map_deinit(&splits->sizes);
    buffer_deinit(&splits->full);
}

/* Returns the size of the namespace. */
static size_t spell_full_name(Printer *printer, Column name_column, uint32_t row, Buffer *full)
{
    Span space = metadata_string(printer->metadata, name_column + 1, row);
    Span name = metadata_string(printer->metadata, name_column, row);
    Token type = token_make(schema_columns[name_column].table, row);
    full->size = 0;
    buffer_add(full, space);
    buffer_text(full, space.size ? "." : "");
    if (speller_has_twin(&printer->speller, type))
        buffer_format(full, TWIN_FORMAT, SPAN_ARGS(name), type);
    else
        buffer_add(full, name);
    return space.size;
}

/* One note counts for every type of its name, so where they disagree the usual split is kept. */
static void add_name(Printer *printer, Splits *splits, Column name, uint32_t row)
{
    size_t size = spell_full_name(printer, name, row, &splits->full);
    Span full = buffer_span(&splits->full);
    /* With no note of its own, a twin would take that of the type before it, and a reference would
     * keep its mark. */
    bool is_twin = speller_has_twin(&printer->speller, token_make(schema_columns[name].table, row));
    bool is_usual =
        size == default_namespace_size(full) && !(is_twin && (size || name == TYPE_REF_NAME));
    MapEntry *entry = map_insert(&splits->sizes, full);
    printer->losses[LOSS_ROWS] += entry->value && entry->value != size + 1;
    if (!entry->value && !is_usual)
        VECTOR_PUSH(&splits->unusual, (Split){span_make(entry->key, full.size), size});
    if (!entry->value || is_usual)
        entry->value = size + 1;
}

static int compare_names(const void *a, const void *b)
{
    return span_compare(((const Split *)a)->full, ((const Split *)b)->full);
}

static void print_split(Printer *printer, const Split *split)
{
    size_t size = split->space_size;
    start_note(printer, NOTE_TYPE_NAME);
    print(printer, " ");
    spell_quoted(printer->text, span_make(split->full.data, size), '\'');
    print(printer, " ");
    spell_quoted(printer->text, span_skip(split->full, size ? size + 1 : 0), '\'');
    end_line(printer);
}

void print_type_name_splits(Printer *printer)
{
    static const Column names[] = {TYPE_DEF_NAME, TYPE_REF_NAME, EXPORTED_TYPE_NAME};
    CLEANUP(splits_deinit) Splits splits = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ROWS_EACH (row, metadata_all(printer->metadata, schema_columns[names[i]].table))
            if (names[i] != TYPE_REF_NAME ||
                speller_has_spelled(&printer->speller, token_make(TABLE_TYPE_REF, row)))
                add_name(printer, &splits, names[i], row);
    VECTOR_SORT(&splits.unusual, compare_names);
    VECTOR_EACH (split, &splits.unusual)
        if (map_get(&splits.sizes, split->full) == split->space_size + 1)
            print_split(printer, split);
}
