#include "patch/format/reading.h"

#include <stdarg.h>

#include "base/text.h"
#include "patch/format/words.h"
#include "patch/hunks/comparison.h"
#include "patch/text/keys.h"

typedef struct PatchReader {
    PatchFile *patch;
    DiagnosticSink diagnostics;
    uint32_t line;
    Map nodes_by_key; /* In the last section: an index plus one. */

    /* The hunk that is being read. Each side has a line for each of the hunk's. */
    NodePatch *node;
    uint32_t hunk_line;
    Buffer sides[SIDE_COUNT];
} PatchReader;

static void reader_deinit(PatchReader *reader)
{
    map_deinit(&reader->nodes_by_key);
    for (PatchSide side = 0; side < SIDE_COUNT; side++)
        buffer_deinit(&reader->sides[side]);
}

void patch_file_diagnose(const PatchFile *patch, uint32_t line, DiagnosticSink diagnostics,
                         const char *format, ...)
{
    CLEANUP(buffer_deinit) Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    TextPosition place = {line, line != 0};
    diagnostic_send(diagnostics,
                    &(Diagnostic){SEVERITY_ERROR, CODE_OF_PATCH, buffer_string(&message),
                                  patch->path, place, .end = place});
}

#define REFUSE(reader, ...)                                                                    \
    (patch_file_diagnose((reader)->patch, (reader)->line, (reader)->diagnostics, __VA_ARGS__), \
     false)

/* Hunks. */

/* Says whether the statement is one of those that stand apart from the hunk's own. */
static bool take_aside(const PatchReader *reader, PatchSide side, const IlStatement *statement)
{
    NodePatch *node = reader->node;
    bool is_exact = reader->patch->is_exact;
    if (statement_is(statement, PATCH_AFTER) || statement_is(statement, PATCH_FIRST)) {
        node->has_position[side] = true;
        node->positions[side] = statement->text;
        text_take_word(&node->positions[side]);
        return true;
    }
    if (statement_is(statement, PATCH_LAMBDAS))
        return parse_number(span_trim(span_skip(statement->text, strlen(PATCH_LAMBDAS))), 10,
                            &node->lambda_counts[side]);
    if (!is_exact && statement_is(statement, ".locals")) {
        locals_read(statement, &node->locals[side]);
        return true;
    }
    return statement_is_hidden(statement, is_exact);
}

static void finish_hunk(PatchReader *reader)
{
    Arena *arena = &reader->patch->arena;
    Hunk hunk = {.line = reader->hunk_line};
    for (PatchSide side = 0; reader->node && side < SIDE_COUNT; side++) {
        IlStatements *statements = &hunk.sides[side];
        statements_read(arena_copy(arena, buffer_span(&reader->sides[side])), statements, arena);
        reader->sides[side].size = 0;
        VECTOR_REMOVE_IF(statement, statements, take_aside(reader, side, statement));
        VECTOR_EACH (statement, statements)
            statement->line += hunk.line;
    }
    if (hunk.sides[SIDE_OLD].count || hunk.sides[SIDE_NEW].count)
        VECTOR_PUSH(&reader->node->hunks, hunk);
    else
        for (PatchSide side = 0; side < SIDE_COUNT; side++)
            vector_deinit(&hunk.sides[side]);
    reader->node = NULL;
}

/* A line of context may have lost its leading space, and its tabs are spaces. */
static void add_to_hunk(PatchReader *reader, Span line)
{
    uint8_t sign = span_at(line, 0);
    Span text =
        sign == '#' ? (Span){0} : span_skip(line, sign == SIGN_ADDED || sign == SIGN_REMOVED);
    for (PatchSide side = 0; side < SIDE_COUNT; side++) {
        if (sign != (side == SIDE_OLD ? SIGN_ADDED : SIGN_REMOVED))
            text_add_with_plain_spaces(&reader->sides[side], text);
        buffer_char(&reader->sides[side], '\n');
    }
}

static void start_section(PatchReader *reader)
{
    VECTOR_PUSH(&reader->patch->sections, (PatchSection){.line = reader->line});
    map_clear(&reader->nodes_by_key);
}

static bool start_hunk(PatchReader *reader, Span header)
{
    CLEANUP(buffer_deinit) Buffer plain = {0};
    text_add_with_plain_spaces(&plain, header);
    Span key = span_trim(buffer_span(&plain));
    if (span_ends_with(key, SPAN(PATCH_HUNK)))
        key = span_trim(span_make(key.data, key.size - strlen(PATCH_HUNK)));
    if (key_kind(key) == OUTLINE_ROOT)
        return REFUSE(reader, "expected a member after " PATCH_HUNK ", as in `" PATCH_HUNK
                              " .method instance void A.B::C(int32) " PATCH_HUNK "`");
    if (!reader->patch->sections.count)
        start_section(reader);
    PatchSection *section = VECTOR_LAST(&reader->patch->sections);
    MapEntry *entry = map_insert(&reader->nodes_by_key, key);
    if (!entry->value) {
        VECTOR_PUSH(&section->nodes,
                    (NodePatch){arena_copy(&reader->patch->arena, key), .line = reader->line});
        entry->value = section->nodes.count;
    }
    reader->node = &section->nodes.items[entry->value - 1];
    reader->hunk_line = reader->line;
    return true;
}

/* The file. */

static bool read_signature(PatchReader *reader, Span line)
{
    uint32_t version;
    if (!span_is(text_take_word(&line), PATCH_SIGNATURE) ||
        !parse_number(text_take_word(&line), 10, &version))
        return REFUSE(reader, "a patch starts with the line `" PATCH_SIGNATURE " %d`",
                      PATCH_FORMAT_VERSION);
    if (version != PATCH_FORMAT_VERSION)
        return REFUSE(reader, "this patch has format %u, and this ilk reads only format %d",
                      version, PATCH_FORMAT_VERSION);
    reader->patch->is_exact = span_is(line, PATCH_EXACT);
    return !line.size || reader->patch->is_exact ||
           REFUSE(reader, "expected `" PATCH_EXACT "` or nothing after the format's number");
}

static bool is_comment(Span line)
{
    return !text_trim(line).size || span_at(line, 0) == '#';
}

static void read_file_name(PatchReader *reader, PatchSide side, Span name)
{
    if (side == SIDE_OLD || !reader->patch->sections.count ||
        VECTOR_LAST(&reader->patch->sections)->nodes.count)
        start_section(reader);
    VECTOR_LAST(&reader->patch->sections)->files[side] =
        arena_copy(&reader->patch->arena, text_trim(span_split(&name, '\t')));
}

static bool read_line(PatchReader *reader, Span line)
{
    bool is_old = span_take(&line, SPAN(PATCH_OLD_FILE));
    if (is_old || span_take(&line, SPAN(PATCH_NEW_FILE))) {
        finish_hunk(reader);
        read_file_name(reader, is_old ? SIDE_OLD : SIDE_NEW, line);
        return true;
    }
    if (span_take(&line, SPAN(PATCH_HUNK))) {
        finish_hunk(reader);
        return start_hunk(reader, line);
    }
    if (reader->node)
        add_to_hunk(reader, line);
    return reader->node || is_comment(line) ||
           REFUSE(reader, "expected a line that starts with " PATCH_HUNK " and names a member");
}

static bool read_lines(PatchReader *reader, Span text)
{
    bool has_signature = false;
    while (text.size) {
        Span line = text_take_line(&text, ENDINGS_USUAL);
        reader->line++;
        if (span_find(line, NAME_SLOT) < line.size)
            return REFUSE(reader, "this line has a control character");
        if (!has_signature && is_comment(line))
            continue;
        if (!(has_signature ? read_line(reader, line) : read_signature(reader, text_trim(line))))
            return false;
        has_signature = true;
    }
    finish_hunk(reader);
    return true;
}

bool patch_file_init(PatchFile *patch, const char *path, Span bytes, DiagnosticSink diagnostics,
                     Error *error)
{
    *patch = (PatchFile){.path = path};
    CLEANUP(reader_deinit) PatchReader reader = {patch, .diagnostics = diagnostics};
    CLEANUP(buffer_deinit) Buffer storage = {0};
    Span text;
    if (!text_decode_strictly(bytes, &storage, &text, error) || !text_check_not_binary(text, error))
        return FAIL_WITHIN(error, "%s", path);
    return read_lines(&reader, text) ||
           FAIL_AS(ERROR_DIAGNOSED, error, "%s is not a valid patch", path);
}

void patch_file_deinit(PatchFile *patch)
{
    VECTOR_EACH (section, &patch->sections) {
        VECTOR_EACH (node, &section->nodes) {
            hunks_deinit(&node->hunks);
            for (PatchSide side = 0; side < SIDE_COUNT; side++)
                vector_deinit(&node->locals[side]);
        }
        vector_deinit(&section->nodes);
    }
    vector_deinit(&patch->sections);
    arena_deinit(&patch->arena);
}

#define SWAP_SIDES(sides)                                \
    do {                                                 \
        __typeof__((sides)[0]) old_ = (sides)[SIDE_OLD]; \
        (sides)[SIDE_OLD] = (sides)[SIDE_NEW];           \
        (sides)[SIDE_NEW] = old_;                        \
    } while (0)

static void reverse_node(NodePatch *node)
{
    SWAP_SIDES(node->locals);
    SWAP_SIDES(node->has_position);
    SWAP_SIDES(node->positions);
    SWAP_SIDES(node->lambda_counts);
    VECTOR_EACH (hunk, &node->hunks)
        SWAP_SIDES(hunk->sides);
}

void patch_file_reverse(PatchFile *patch)
{
    VECTOR_EACH (section, &patch->sections)
        VECTOR_EACH (node, &section->nodes)
            reverse_node(node);
}

/* The patch may have been made on a system that parts folders otherwise. */
Span patch_section_name(const PatchSection *section)
{
    Span name = section->files[section->files[SIDE_OLD].size ? SIDE_OLD : SIDE_NEW];
    for (const char *separator = "/\\"; *separator; separator++)
        if (span_find_last(name, (uint8_t)*separator) < name.size)
            name = span_skip(name, span_find_last(name, (uint8_t)*separator) + 1);
    return name;
}
