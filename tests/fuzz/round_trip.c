/* The target `round-trip`: whatever `dis` accepts reassembles, and gives the same text again. The
 * input is an image, or a PDB, or a text from which an image is made first. */
#include "harness.h"
#include "inputs.h"
#include "sandbox.h"
#include "text/dis/disassemble.h"

enum {
    LONGEST_EXCERPT = 300
};

static bool to_text(const char *image, Buffer *text, Error *error)
{
    DisassembleOptions options = {.input = image, .sink = sink_to_buffer(text)};
    return explained(disassemble(&options, error), error);
}

static Span excerpt(Span line)
{
    return span_make(line.data, MINIMUM(line.size, LONGEST_EXCERPT));
}

static _Noreturn void report_difference(Span first, Span second)
{
    scratch_write("second.il", second);
    size_t number = 0;
    Span before, after;
    do {
        number++;
        before = span_split(&first, '\n');
        after = span_split(&second, '\n');
    } while (span_equal(before, after) && (first.size || second.size));
    finding("first.il and second.il differ at line %zu:\n- %.*s\n+ %.*s", number,
            SPAN_ARGS(excerpt(before)), SPAN_ARGS(excerpt(after)));
}

void fuzz_round_trip(Span input)
{
    CLEANUP(buffer_deinit) Buffer first = {0}, second = {0}, report = {0};
    Error error = {0};
    const char *image = write_image(input);
    /* Of a single-file app there is only a list of its files, which starts with its path. */
    if (!image || !to_text(image, &first, &error) ||
        span_starts_with(buffer_span(&first), span_of(image)))
        return;
    const char *text = scratch_write("first.il", buffer_span(&first));
    const char *rebuilt = scratch_path("again/" IMAGE_NAME);
    if (!folder_create(scratch_path("again"), &error) ||
        !text_to_image(text, rebuilt, &report, &error))
        finding("the text does not assemble: %s%s", buffer_string(&report), error.message);
    if (!to_text(rebuilt, &second, &error))
        finding("the rebuilt image is refused: %s", error.message);
    if (!span_equal(buffer_span(&first), buffer_span(&second)))
        report_difference(buffer_span(&first), buffer_span(&second));
}
