#include "format/layout/heap_cells.h"

#include "format/pdb/imports.h"

typedef struct Rewriter {
    Buffer *output;
    Cursor input;
    uint32_t (*move)(void *context, uint32_t offset);
    void *context;
} Rewriter;

static uint32_t copy_number(Rewriter *rewriter, bool is_offset)
{
    uint32_t number = cursor_compressed(&rewriter->input);
    if (!rewriter->input.failed)
        buffer_compressed(rewriter->output,
                          is_offset ? rewriter->move(rewriter->context, number) : number);
    return number;
}

static void copy_import(Rewriter *rewriter)
{
    uint32_t kind = copy_number(rewriter, false);
    unsigned parts = kind < IMPORT_KIND_LIMIT ? import_kinds[kind].parts : 0;
    for (unsigned part = IMPORT_ALIAS; part <= IMPORT_TYPE; part <<= 1)
        if (parts & part)
            copy_number(rewriter, part == IMPORT_ALIAS || part == IMPORT_NAMESPACE);
}

void container_rewrite(Buffer *output, Column column, Span container,
                       uint32_t (*move)(void *context, uint32_t offset), void *context)
{
    Rewriter rewriter = {output, cursor_over(container), move, context};
    if (column == DOCUMENT_NAME)
        buffer_add(output,
                   cursor_span(&rewriter.input, MINIMUM(container.size, 1))); /* Separator. */
    while (cursor_remaining(&rewriter.input)) {
        if (column == DOCUMENT_NAME)
            copy_number(&rewriter, true);
        else
            copy_import(&rewriter);
    }
}

typedef struct InnerVisit {
    Column column;
    HeapCellVisit *visit;
    void *context;
} InnerVisit;

static uint32_t visit_inner(void *context, uint32_t offset)
{
    const InnerVisit *inner = context;
    inner->visit(inner->context, (HeapCell){inner->column, 0, offset});
    return 0;
}

void heap_cells_visit(TableView view, ColumnKind kind, HeapCellVisit *visit, void *context)
{
    CLEANUP(buffer_deinit) Buffer unused = {0};
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        const ColumnInfo *info = &schema_columns[column];
        for (uint32_t row = 1; info->kind == kind && row <= view_rows(view, info->table); row++) {
            HeapCell cell = {column, row, view_cell(view, column, row)};
            unused.size = 0;
            if (is_container(cell))
                container_rewrite(&unused, column, view_value(view, kind, cell.value), visit_inner,
                                  &(InnerVisit){column, visit, context});
            visit(context, cell);
        }
    }
}
