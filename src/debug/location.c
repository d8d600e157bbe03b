#include "debug/location.h"

#include <ctype.h>

#include "base/map.h"
#include "base/path.h"
#include "base/unicode.h"
#include "debug/names.h"

enum {
    MOST_CANDIDATES_NAMED = 8
};

bool parse_number(Span text, unsigned base, uint32_t *number)
{
    uint64_t value = 0;
    for (size_t i = 0; i < text.size; i++) {
        int digit = hex_digit_value(text.data[i]);
        if (digit < 0 || (unsigned)digit >= base)
            return false;
        value = value * base + (unsigned)digit;
        if (value > UINT32_MAX)
            return false;
    }
    *number = (uint32_t)value;
    return text.size > 0;
}

static Span without_quotes(Span text)
{
    bool quoted = text.size >= 2 && (text.data[0] == '"' || text.data[0] == '\'') &&
                  text.data[text.size - 1] == text.data[0];
    return quoted ? span_make(text.data + 1, text.size - 2) : text;
}

static bool parse_line(Location *location, Span file, Span line, Arena *arena, Error *error)
{
    file = without_quotes(file);
    while (span_starts_with(file, SPAN("./")))
        file = span_skip(file, 2);
    *location = (Location){LOCATION_LINE, arena_copy(arena, file), 0};
    if (span_starts_with(file, SPAN("../")))
        location->name = span_of(path_absolute(arena, (const char *)location->name.data));
    return (parse_number(line, 10, &location->number) && location->number) ||
           FAIL(error, "expected a line number from 1 on, not '%.*s'", SPAN_ARGS(line));
}

static bool parse_method(Location *location, Span text, Arena *arena, Error *error)
{
    *location = (Location){.kind = LOCATION_METHOD};
    size_t plus = span_find_last(text, '+');
    Span label = span_skip(text, plus + 1);
    if (span_starts_with(label, SPAN("IL_")) || (label.size && isdigit(label.data[0]))) {
        if (!span_starts_with(label, SPAN("IL_")) ||
            !parse_number(span_skip(label, 3), 16, &location->number))
            return FAIL(error, "expected an offset such as IL_001f, not '%.*s'", SPAN_ARGS(label));
        location->kind = LOCATION_OFFSET;
        text.size = plus;
    }
    CLEANUP(buffer_deinit) Buffer name = {0};
    name_normalize(&name, text);
    location->name = arena_copy(arena, buffer_span(&name));
    bool quoted = span_find(text, '\'') < text.size;
    bool well_formed = name.size && !span_ends_with(location->name, SPAN(".")) &&
                       (quoted || !strpbrk((const char *)location->name.data, "( "));
    return well_formed || FAIL(error, "expected FILE:LINE, METHOD or METHOD+IL_OFFSET, not '%.*s'",
                               SPAN_ARGS(text));
}

bool location_parse(Location *location, Span text, Arena *arena, Error *error)
{
    Span bare = without_quotes(text);
    size_t colon = span_find_last(bare, ':');
    if (colon < bare.size && !(colon && bare.data[colon - 1] == ':'))
        return parse_line(location, span_make(bare.data, colon), span_skip(bare, colon + 1), arena,
                          error);
    if (text.size && isdigit(text.data[0]))
        return parse_line(location, (Span){0}, text, arena, error);
    return parse_method(location, text, arena, error);
}

static bool is_separator(uint8_t character)
{
    return character == '/' || character == '\\';
}

bool path_has_tail(Span path, Span tail)
{
    if (!tail.size || tail.size > path.size)
        return false;
    bool ignores_case = span_find(path, '\\') < path.size;
    size_t start = path.size - tail.size;
    for (size_t i = 0; i < tail.size; i++) {
        uint8_t ours = path.data[start + i], theirs = tail.data[i];
        if (ours != theirs && !(is_separator(ours) && is_separator(theirs)) &&
            !(ignores_case && tolower(ours) == tolower(theirs)))
            return false;
    }
    return !start || is_separator(path.data[start - 1]);
}

/* Lines. */

typedef struct Statement {
    uint32_t method;
    SequencePoint point;
} Statement;

typedef VECTOR(Statement) Statements;

static void collect_statements(DebugModule *module, uint32_t document, Statements *statements)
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
                VECTOR_PUSH(statements, (Statement){method, *point});
    }
}

static bool starts_before(const Statements *statements, uint32_t method, uint32_t line)
{
    VECTOR_EACH (statement, statements)
        if (statement->method == method && statement->point.line < line)
            return true;
    return false;
}

/* The line itself if code starts there; else the start of a statement that reaches over it; else
 * the next line with code. A gap within a lambda belongs to the lambda, not to what holds it. */
static uint32_t line_with_code(const Statements *statements, uint32_t line)
{
    const Statement *next = NULL, *around = NULL;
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

static void resolve_in_document(DebugModule *module, uint32_t document, uint32_t wanted,
                                Places *places)
{
    CLEANUP(vector_deinit) Statements statements = {0};
    collect_statements(module, document, &statements);
    uint32_t line = line_with_code(&statements, wanted), last_method = 0;
    VECTOR_EACH (statement, &statements)
        if (statement->point.line == line && statement->method != last_method) {
            last_method = statement->method;
            VECTOR_PUSH(places, (Place){module, statement->method, statement->point.offset});
        }
}

static bool resolve_line(const Location *location, DebugModule *module, Places *places,
                         Error *error)
{
    size_t count_before = places->count;
    bool has_file = false;
    ROWS_EACH (document, metadata_all(&module->pdb.metadata, TABLE_DOCUMENT))
        if (path_has_tail(debug_module_document_path(module, document), location->name)) {
            has_file = true;
            resolve_in_document(module, document, location->number, places);
        }
    return !has_file || places->count > count_before ||
           FAIL(error, "%.*s has no code at line %u or after it",
                SPAN_ARGS(path_name(location->name)), location->number);
}

/* Methods. */

typedef VECTOR(uint32_t) Methods;

/* Leaves the name that matched in `name`. */
static bool method_matches(const Metadata *metadata, uint32_t method, Span tail, Buffer *name)
{
    /* Most methods fail on their own name, which saves building the full one. */
    Span own = metadata_string(metadata, METHOD_NAME, method);
    if (!span_starts_with(own, SPAN("<")) && !span_ends_with(tail, own) &&
        !span_ends_with(own, tail))
        return false;
    name->size = 0;
    name_method(name, metadata, method);
    if (name_has_tail(buffer_span(name), tail))
        return true;
    if (span_is(own, "<Main>$")) { /* It holds C#'s top-level statements. */
        name->size -= own.size;
        buffer_text(name, "Main");
    } else {
        name->size = 0;
        name_method_as_written(name, metadata, method);
    }
    return name_has_tail(buffer_span(name), tail);
}

/* A tail that is some method's whole name means that method, or it could never be named. */
static bool find_methods(const Metadata *metadata, Span tail, Methods *methods, Error *error)
{
    CLEANUP(buffer_deinit) Buffer name = {0}, candidates = {0};
    CLEANUP(map_deinit) Map seen = {0};
    CLEANUP(vector_deinit) Methods whole = {0};
    ROWS_EACH (method, metadata_all(metadata, TABLE_METHOD)) {
        if (!method_matches(metadata, method, tail, &name))
            continue;
        VECTOR_PUSH(methods, method);
        if (name.size == tail.size)
            VECTOR_PUSH(&whole, method);
        if (!map_insert(&seen, buffer_span(&name))->value++ && seen.count <= MOST_CANDIDATES_NAMED)
            buffer_format(&candidates, "%s%s", seen.count > 1 ? ", " : "", buffer_string(&name));
    }
    if (whole.count)
        methods->count = 0;
    VECTOR_EACH (method, &whole)
        VECTOR_PUSH(methods, *method);
    return whole.count || seen.count <= 1 ||
           FAIL(error, "%.*s is ambiguous: it could be %s%s", SPAN_ARGS(tail),
                buffer_string(&candidates), seen.count > MOST_CANDIDATES_NAMED ? " or more" : "");
}

static bool resolve_method(const Location *location, DebugModule *module, Places *places,
                           Error *error)
{
    CLEANUP(vector_deinit) Methods methods = {0};
    if (!find_methods(debug_module_metadata(module), location->name, &methods, error))
        return false;
    CLEANUP(vector_deinit) Places candidates = {0};
    VECTOR_EACH (method, &methods) {
        if (location->kind == LOCATION_OFFSET)
            VECTOR_PUSH(&candidates, (Place){module, *method, location->number});
        else
            place_entries(module, *method, &candidates);
    }
    size_t count_before = places->count;
    VECTOR_EACH (place, &candidates)
        if (place_starts_instruction(*place))
            VECTOR_PUSH(places, *place);
    if (!methods.count || places->count > count_before)
        return true;
    if (location->kind == LOCATION_OFFSET)
        return FAIL(error, "no instruction of %.*s starts at IL_%04x", SPAN_ARGS(location->name),
                    location->number);
    return FAIL(error, "%.*s has no IL to stop in", SPAN_ARGS(location->name));
}

bool location_resolve(const Location *location, DebugModule *module, Places *places, Error *error)
{
    return (location->kind == LOCATION_LINE ? resolve_line : resolve_method)(location, module,
                                                                             places, error);
}
