#include "format/layout/reference_key.h"

#include "base/digest.h"
#include "base/memory.h"
#include "format/metadata/signature.h"

enum {
    DEEPEST_NESTING = 8 /* Types that differ only further out than this have one key. */
};

ReferenceRow reference_row_of(TableView view, Table table, const uint32_t *cells)
{
    ReferenceRow row = {0};
    Span *name = row.names;
    for (unsigned i = 0; i < schema_column_count(table); i++) {
        ColumnKind kind = schema_columns[schema_first_column(table) + i].kind;
        if (kind == KIND_CODED)
            row.parent = cells[i];
        else
            *(kind == KIND_STRING ? name++ : &row.signature) = view_value(view, kind, cells[i]);
    }
    return row;
}

bool reference_row_to_cells(const ReferenceRow *row, Builder *builder, Table table, uint32_t *cells)
{
    const Span *name = row->names;
    for (unsigned i = 0; i < schema_column_count(table); i++) {
        const ColumnInfo *column = &schema_columns[schema_first_column(table) + i];
        if (column->kind == KIND_CODED && row->parent &&
            !coded_index_allows(column->target, token_table(row->parent)))
            return false;
        cells[i] = column->kind == KIND_CODED    ? row->parent
                   : column->kind == KIND_STRING ? builder_string(builder, *name++)
                                                 : builder_blob(builder, row->signature);
    }
    return true;
}

void key_maker_deinit(KeyMaker *maker)
{
    memory_release(&maker->type_keys);
    buffer_deinit(&maker->scratch);
}

static uint64_t hash_cell(uint64_t seed, TableView view, Column column, uint32_t row)
{
    return hash_bytes(seed, view_cell_value(view, column, row));
}

static void make_type_keys(KeyMaker *maker)
{
    TableView view = maker->view;
    uint32_t count = view_rows(view, TABLE_TYPE_DEF);
    CLEANUP(memory_release) uint64_t *own = memory_allocate(count + 1, sizeof *own);
    CLEANUP(memory_release) uint32_t *enclosing = memory_allocate(count + 1, sizeof *enclosing);
    for (uint32_t type = 1; type <= count; type++)
        own[type] =
            hash_cell(hash_cell(0, view, TYPE_DEF_NAMESPACE, type), view, TYPE_DEF_NAME, type);
    for (uint32_t row = view_rows(view, TABLE_NESTED_CLASS); row > 0; row--) {
        Token nested = view_cell(view, NESTED_CLASS_NESTED, row);
        Token outer = view_cell(view, NESTED_CLASS_ENCLOSING, row);
        if (view_has(view, nested) && view_has(view, outer))
            enclosing[token_row(nested)] = token_row(outer);
    }
    maker->type_keys = memory_allocate(count + 1, sizeof *maker->type_keys);
    for (uint32_t type = 1; type <= count; type++)
        for (uint32_t each = type, depth = 0; each && depth < DEEPEST_NESTING; depth++) {
            maker->type_keys[type] = hash_number(maker->type_keys[type], own[each]);
            each = enclosing[each];
        }
}

static uint64_t type_key(KeyMaker *maker, uint32_t type)
{
    if (!maker->type_keys)
        make_type_keys(maker);
    return maker->type_keys[type];
}

/* Copies a signature to the scratch buffer, with a key in place of each TypeDef. */
typedef struct SignatureCopy {
    KeyMaker *maker;
    const uint8_t *copied_to;
} SignatureCopy;

static void replace_type_def(void *context, Token type, Span encoded)
{
    SignatureCopy *copy = context;
    KeyMaker *maker = copy->maker;
    if (token_table(type) != TABLE_TYPE_DEF || !view_has(maker->view, type))
        return;
    buffer_add(&maker->scratch,
               span_make(copy->copied_to, (size_t)(encoded.data - copy->copied_to)));
    buffer_u64(&maker->scratch, type_key(maker, token_row(type)));
    copy->copied_to = encoded.data + encoded.size;
}

static uint64_t hash_signature(KeyMaker *maker, uint64_t seed, Span signature, bool is_type)
{
    SignatureCopy copy = {maker, signature.data};
    maker->scratch.size = 0;
    signature_visit_tokens(signature, is_type, &(TokenVisitor){replace_type_def, &copy});
    if (!maker->scratch.size)
        return hash_bytes(seed, signature);
    buffer_add(&maker->scratch, span_skip(signature, (size_t)(copy.copied_to - signature.data)));
    return hash_bytes(seed, buffer_span(&maker->scratch));
}

/* The last type whose methods start at or before this one. */
static uint32_t owner_of_method(TableView view, uint32_t method)
{
    uint32_t low = 0, high = view_rows(view, TABLE_TYPE_DEF);
    while (low < high) {
        uint32_t middle = high - (high - low) / 2;
        if (view_cell(view, TYPE_DEF_METHODS, middle) <= method)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static uint64_t parent_key(KeyMaker *maker, Token parent)
{
    TableView view = maker->view;
    uint32_t row = token_row(parent);
    switch (view_has(view, parent) ? token_table(parent) : TABLE_NONE) {
    case TABLE_TYPE_DEF:
        return type_key(maker, row);
    case TABLE_METHOD:
        return hash_signature(
            maker, hash_cell(type_key(maker, owner_of_method(view, row)), view, METHOD_NAME, row),
            view_cell_value(view, METHOD_SIGNATURE, row), false);
    case TABLE_ASSEMBLY_REF:
        return hash_cell(hash_number(0, view_cell(view, ASSEMBLY_REF_FLAGS, row) >> 8), view,
                         ASSEMBLY_REF_NAME, row);
    case TABLE_MODULE_REF:
        return hash_cell(TABLE_MODULE_REF, view, MODULE_REF_NAME, row);
    default:
        return duplicates_original(maker->duplicates, parent);
    }
}

uint64_t reference_key(KeyMaker *maker, Table table, const ReferenceRow *row)
{
    uint64_t key = parent_key(maker, row->parent);
    for (size_t i = 0; i < COUNT_OF(row->names); i++)
        if (row->names[i].size)
            key = hash_bytes(key + i, row->names[i]);
    return hash_signature(maker, key, row->signature, table == TABLE_TYPE_SPEC);
}
