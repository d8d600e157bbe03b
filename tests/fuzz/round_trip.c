/* The target `round-trip`: whatever `dis` accepts reassembles. With its layout it gives the same
 * bytes, and without that the same text again. The input is an image, or a PDB, or a text from
 * which an image is made first. */
#include "harness.h"
#include "inputs.h"
#include "sandbox.h"
#include "text/dis/disassemble.h"

enum {
    LONGEST_EXCERPT = 300
};

static bool to_text(const char *image, LayoutChoice layout, Buffer *text, Error *error)
{
    DisassembleOptions options = {.input = image, .sink = sink_to_buffer(text), .layout = layout};
    return explained(disassemble(&options, error), error);
}

static Span excerpt(Span line)
{
    return span_make(line.data, MINIMUM(line.size, LONGEST_EXCERPT));
}

/* Without a layout, tokens change, and the lines that depend on them with them. */
static bool depends_on_tokens(Span line)
{
    return span_starts_with(line, SPAN("// MVID: ")) ||
           span_starts_with(line, SPAN("//# pdblink "));
}

static void compare_texts(Span first, Span second)
{
    Span whole = second;
    for (size_t number = 1; first.size || second.size; number++) {
        Span before = span_split(&first, '\n'), after = span_split(&second, '\n');
        if (span_equal(before, after) || (depends_on_tokens(before) && depends_on_tokens(after)))
            continue;
        scratch_write("second.il", whole);
        finding("first.il and second.il differ at line %zu:\n- %.*s\n+ %.*s", number,
                SPAN_ARGS(excerpt(before)), SPAN_ARGS(excerpt(after)));
    }
}

static const char *reassemble(const Buffer *text)
{
    CLEANUP(buffer_deinit) Buffer report = {0};
    Error error = {0};
    const char *rebuilt = scratch_path("again/" IMAGE_NAME);
    if (!folder_create(scratch_path("again"), &error) ||
        !text_to_image(scratch_write("first.il", buffer_span(text)), rebuilt, &report, &error))
        finding("the text does not assemble: %s%s", buffer_string(&report), error.message);
    return rebuilt;
}

static void check_bytes(const char *image)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    CLEANUP(module_deinit) Module original = {0};
    CLEANUP(mapped_file_deinit) MappedFile rebuilt = {0};
    Error error = {0};
    if (!to_text(image, LAYOUT_KEPT, &text, &error) || !module_init(&original, image, &error) ||
        !mapped_file_peek(&rebuilt, reassemble(&text), &error))
        finding("%s", error.message);
    uint32_t flags = original.image.settings.cli_flags;
    if ((flags & (CLI_IL_ONLY | CLI_NATIVE_ENTRY_POINT)) == CLI_IL_ONLY &&
        !original.image.ready_to_run_header.size && !span_equal(rebuilt.bytes, original.file.bytes))
        finding("the rebuilt image has other bytes");
}

void fuzz_round_trip(Span input)
{
    CLEANUP(buffer_deinit) Buffer first = {0}, second = {0};
    Error error = {0};
    const char *image = write_image(input);
    /* Of a single-file app there is only a list of its files, which starts with its path. */
    if (!image || !to_text(image, LAYOUT_LEFT_OUT, &first, &error) ||
        span_starts_with(buffer_span(&first), span_of(image)))
        return;
    check_bytes(image);
    if (!to_text(reassemble(&first), LAYOUT_LEFT_OUT, &second, &error))
        finding("the rebuilt image is refused: %s", error.message);
    compare_texts(buffer_span(&first), buffer_span(&second));
}
