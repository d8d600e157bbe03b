/* The notes on names of types that do not split into namespace and name where ILAsm splits them. */
#include "syntax/defaults.h"
#include "syntax/literal.h"
#include "syntax/twins.h"
#include "text/dis/parts.h"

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

/* One note applies to every type of that full name. Only exported types can still split it
 * differently, since other such types are twins. */
static void add_name(Printer *printer, Splits *splits, Column name, uint32_t row)
{
    Token type = token_make(schema_columns[name].table, row);
    bool is_twin = speller_has_twin(&printer->speller, type);
    splits->full.size = 0;
    size_t size = add_full_type_name(&splits->full, printer->metadata, name, row);
    if (is_twin)
        buffer_format(&splits->full, TWIN_SUFFIX_FORMAT, type);
    Span full = buffer_span(&splits->full);
    MapEntry *entry = map_insert(&splits->sizes, full);
    if (entry->value) {
        printer->losses[LOSS_ROWS] += entry->value != size + 1;
        return;
    }
    entry->value = size + 1;
    /* Without its own note, a twin would use the note of the earlier type of its name, and a
     * TypeRef would keep the twin mark in its name. */
    if (size != default_namespace_size(full) || (is_twin && (size || name == TYPE_REF_NAME)))
        VECTOR_PUSH(&splits->unusual, (Split){span_make(entry->key, full.size), size});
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
                usage_has(&printer->subject->usage, token_make(TABLE_TYPE_REF, row)))
                add_name(printer, &splits, names[i], row);
    VECTOR_SORT(&splits.unusual, compare_names);
    VECTOR_EACH (split, &splits.unusual)
        print_split(printer, split);
}
