#include "patch/draft.h"

#include "analysis/search/generated.h"
#include "base/text.h"
#include "patch/format/words.h"
#include "patch/format/writing.h"
#include "patch/text/keys.h"

#define HEADING "// " PATCH_HUNK " "

static void write_method(Draft *draft, OutlineNode *method)
{
    buffer_format(&draft->text, "\n" HEADING "%s\n", outline_key(&draft->outline, method));
    size_t indent = SIZE_MAX;
    for (Span rest = method->text; rest.size;) {
        Span line = span_split(&rest, '\n'), trimmed = span_trim(line);
        if (span_starts_with(line, SPAN(MEMBER_MARK)) || line_is_for_pdb(line) || !trimmed.size)
            continue;
        indent = MINIMUM(indent, (size_t)(trimmed.data - line.data));
        buffer_add(&draft->text, span_skip(line, indent));
        buffer_char(&draft->text, '\n');
    }
}

static void add_method(Draft *draft, Token token)
{
    OutlineNode *method =
        token_table(token) == TABLE_METHOD ? outline_node_of_token(&draft->outline, token) : NULL;
    if (!method)
        return;
    VECTOR_PUSH(&draft->methods, method);
    write_method(draft, method);
}

bool draft_init(Draft *draft, DisassembleOptions reading, const NamePattern *pattern, Error *error)
{
    *draft = (Draft){0};
    reading.layout = LAYOUT_LEFT_OUT;
    if (!outline_init(&draft->outline, reading, error))
        return false;
    const Module *module = &draft->outline.module;
    CLEANUP(map_deinit) Map tokens = {0};
    CLEANUP(buffer_deinit) Buffer name = {0};
    ROWS_EACH (row, metadata_all(&module->metadata, TABLE_METHOD))
        if (pattern_matches(pattern, &module->metadata, token_make(TABLE_METHOD, row), &name))
            generated_parts_add(module, row, &tokens);
    buffer_text(&draft->text, "// Edit the methods, save, and quit. Keep the lines with " PATCH_HUNK
                              " as they are.\n");
    for (size_t i = 0; i < tokens.count; i++)
        add_method(draft, load_u32(tokens.entries[i].key));
    return draft->methods.count ||
           FAIL(error, "%s has no method of that name; `ilk find` lists names", reading.input);
}

void draft_deinit(Draft *draft)
{
    outline_deinit(&draft->outline);
    vector_deinit(&draft->methods);
    buffer_deinit(&draft->text);
}

/* Appends the lines under a method's heading. Fails if there is no such heading. */
static bool find_section(Span text, const char *key, Buffer *section)
{
    bool is_found = false, is_within = false;
    while (text.size) {
        Span line = text_take_line(&text, ENDINGS_USUAL), heading = text_trim(line);
        if (span_take(&heading, SPAN(HEADING)))
            is_found |= is_within = span_is(heading, key);
        else if (is_within)
            text_add_with_plain_spaces(section, line), buffer_char(section, '\n');
    }
    return is_found;
}

static void compare_method(Draft *draft, OutlineNode *method, Span text, Buffer *hunks)
{
    CLEANUP(node_listing_deinit) NodeListing before = {0}, after = {0};
    listing_init(&before, &draft->outline, method);
    listing_init_edited(&after, &draft->outline, method, text);
    CLEANUP(comparison_deinit) Comparison comparison = {0};
    comparison_init(&comparison, &before, &after);
    if (comparison.added || comparison.removed)
        patch_write_node(hunks, &(NodeHeading){.key = method->key}, &comparison);
}

bool draft_compare(Draft *draft, Span edited, Buffer *hunks, Error *error)
{
    CLEANUP(buffer_deinit) Buffer storage = {0}, section = {0};
    Span text;
    if (!text_decode_strictly(edited, &storage, &text, error) ||
        !text_check_not_binary(text, error))
        return false;
    if (span_find(text, NAME_SLOT) < text.size)
        return FAIL(error, "it has a control character");
    VECTOR_EACH (method, &draft->methods) {
        section.size = 0;
        if (!find_section(text, (*method)->key, &section))
            return FAIL(error, "it has lost the line `" HEADING "%s`", (*method)->key);
        compare_method(draft, *method, buffer_span(&section), hunks);
    }
    return true;
}
