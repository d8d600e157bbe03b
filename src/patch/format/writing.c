#include "patch/format/writing.h"

#include "patch/format/words.h"
#include "patch/hunks/context.h"
#include "syntax/literal.h"

enum {
    LABEL_WIDTH = 4,
    MNEMONIC_WIDTH = 10,
};

void patch_write_signature(Buffer *patch, bool is_exact)
{
    buffer_format(patch, PATCH_SIGNATURE " %d%s\n", PATCH_FORMAT_VERSION,
                  is_exact ? " " PATCH_EXACT : "");
}

void patch_write_files(Buffer *patch, const char *older, const char *newer)
{
    buffer_text(patch, PATCH_OLD_FILE);
    spell_comment(patch, span_of(older));
    buffer_text(patch, "\n" PATCH_NEW_FILE);
    spell_comment(patch, span_of(newer));
    buffer_char(patch, '\n');
}

void patch_write_lone_file(Buffer *patch, const char *path)
{
    buffer_text(patch, "# Only on one side: ");
    spell_comment(patch, span_of(path));
    buffer_char(patch, '\n');
}

static void pad(Buffer *patch, size_t start, size_t width)
{
    buffer_spaces(patch, width - MINIMUM(patch->size - start, width) + 1);
}

void patch_write_statement(Buffer *patch, const IlStatement *statement, unsigned depth)
{
    CLEANUP(buffer_deinit) Buffer spelled = {0};
    statement_spell(&spelled, statement);
    Span text = buffer_span(&spelled);
    buffer_spaces(patch, (size_t)2 * depth);
    if (statement->label.size || statement_is_instruction(statement)) {
        size_t start = patch->size;
        buffer_add(patch, statement->label);
        buffer_text(patch, statement->label.size ? ":" : "");
        pad(patch, start, LABEL_WIDTH);
        start = patch->size;
        buffer_add(patch, text_take_word(&text));
        if (text.size)
            pad(patch, start, MNEMONIC_WIDTH);
    }
    buffer_add(patch, text);
    buffer_char(patch, '\n');
}

static void write_header(Buffer *patch, const char *key)
{
    buffer_format(patch, PATCH_HUNK " %s " PATCH_HUNK "\n", key);
}

static void write_positions(Buffer *patch, const char *const positions[SIDE_COUNT])
{
    for (PatchSide side = 0; side < SIDE_COUNT; side++)
        if (positions[side])
            buffer_format(patch, "%c%s%s\n", side == SIDE_OLD ? SIGN_REMOVED : SIGN_ADDED,
                          *positions[side] ? PATCH_AFTER " " : PATCH_FIRST, positions[side]);
}

static void write_lambda_counts(Buffer *patch, const size_t counts[SIDE_COUNT])
{
    if (counts[SIDE_OLD] != counts[SIDE_NEW])
        buffer_format(patch, "-" PATCH_LAMBDAS " %zu\n+" PATCH_LAMBDAS " %zu\n", counts[SIDE_OLD],
                      counts[SIDE_NEW]);
    else if (counts[SIDE_OLD])
        buffer_format(patch, " " PATCH_LAMBDAS " %zu\n", counts[SIDE_OLD]);
}

/* A line that is kept has the depth that it has on the new side. */
void patch_write_node(Buffer *patch, const NodeHeading *heading, Comparison *comparison)
{
    const bool *is_shown = comparison_choose_lines(comparison);
    bool has_header = true;
    write_header(patch, heading->key);
    write_positions(patch, heading->positions);
    write_lambda_counts(patch, heading->lambda_counts);
    unsigned depths[SIDE_COUNT] = {0};
    for (size_t i = 0; i < comparison->lines.count; i++) {
        const ComparedLine *line = &comparison->lines.items[i];
        bool opens = span_is(line->statement.text, "{"),
             closes = span_is(line->statement.text, "}");
        for (PatchSide side = 0; side < SIDE_COUNT; side++)
            if (line_is_on_side(line, side))
                depths[side] += opens - (closes && depths[side]);
        if (!is_shown[i])
            continue;
        if (!has_header)
            write_header(patch, heading->key);
        has_header = is_shown[i + 1];
        buffer_char(patch, line->sign);
        patch_write_statement(patch, &line->statement,
                              depths[line->sign == SIGN_REMOVED ? SIDE_OLD : SIDE_NEW] - opens);
    }
}
