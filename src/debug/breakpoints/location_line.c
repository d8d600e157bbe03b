/* Finds the code on a line of a source file. */
#include "base/path.h"
#include "debug/breakpoints/location_parts.h"

typedef struct SourceStatement {
    uint32_t method;
    SequencePoint point;
} SourceStatement;

typedef VECTOR(SourceStatement) SourceStatements;

static void collect_statements(DebugModule *module, uint32_t document, SourceStatements *statements)
{
    const Metadata *pdb = &module->pdb.metadata;
    CLEANUP(vector_deinit) SequencePoints points = {0};
    ROWS_EACH (method, metadata_all(pdb, TABLE_METHOD_DEBUG)) {
        uint32_t only_document = metadata_number(pdb, METHOD_DEBUG_DOCUMENT, method);
        if (only_document && only_document != document)
            continue;
        place_points((Place){module, method, 0}, &points);
        VECTOR_EACH (point, &points)
            if (point->document == document && !sequence_point_is_hidden(point))
                VECTOR_PUSH(statements, (SourceStatement){method, *point});
    }
}

static bool starts_before(const SourceStatements *statements, uint32_t method, uint32_t line)
{
    VECTOR_EACH (statement, statements)
        if (statement->method == method && statement->point.line < line)
            return true;
    return false;
}

/* The line itself if code starts there; else the start of a statement that reaches over it; else
 * the next line with code. A gap within a lambda belongs to the lambda, not to what holds it. */
static uint32_t line_with_code(const SourceStatements *statements, uint32_t line)
{
    const SourceStatement *next = NULL, *around = NULL;
    VECTOR_EACH (statement, statements) {
        const SequencePoint *point = &statement->point;
        if (point->line >= line && (!next || point->line < next->point.line))
            next = statement;
        if (point->line < line && point->end_line >= line &&
            (!around || point->line > around->point.line))
            around = statement;
    }
    if (!next || !around)
        return next ? next->point.line : around ? around->point.line : 0;
    bool in_lambda = next->method != around->method && next->point.line <= around->point.end_line &&
                     starts_before(statements, next->method, line);
    return next->point.line == line || in_lambda ? next->point.line : around->point.line;
}

/* The column of the line's last statement that starts at or before `column`; or zero. */
static uint32_t column_with_code(const SourceStatements *statements, uint32_t line, uint32_t column)
{
    uint32_t found = 0;
    VECTOR_EACH (statement, statements)
        if (statement->point.line == line && statement->point.column <= column)
            found = MAXIMUM(found, statement->point.column);
    return found;
}

static void resolve_in_document(DebugModule *module, uint32_t document, const Location *wanted,
                                Places *places)
{
    CLEANUP(vector_deinit) SourceStatements statements = {0};
    collect_statements(module, document, &statements);
    uint32_t line = line_with_code(&statements, wanted->number), last_method = 0;
    uint32_t column = column_with_code(&statements, wanted->number, wanted->column);
    VECTOR_EACH (statement, &statements)
        if (statement->point.line == line && (!column || statement->point.column == column) &&
            statement->method != last_method) {
            last_method = statement->method;
            VECTOR_PUSH(places, (Place){module, statement->method, statement->point.offset});
        }
}

bool resolve_line(const Location *location, DebugModule *module, Places *places, Error *error)
{
    size_t count_before = places->count;
    bool has_file = false;
    ROWS_EACH (document, metadata_all(&module->pdb.metadata, TABLE_DOCUMENT))
        if (debug_module_document_is(module, document, location->name)) {
            has_file = true;
            resolve_in_document(module, document, location, places);
        }
    return !has_file || places->count > count_before ||
           FAIL(error, "%.*s has no code at line %u or after it",
                SPAN_ARGS(path_name(location->name)), location->number);
}
