/* The target `layout`: the assembler, with a sound text and any layout.
 *
 * The input is first used as it is, and must then give what the text gives alone, unless it is
 * undamaged. It is then given a right checksum, so that its parts are read too. Such a layout is
 * forged, and may give any bytes. An input that starts with "open" has its last parts inflated. */
#include <inttypes.h>
#include <stdio.h>

#include "base/deflate.h"
#include "base/varint.h"
#include "format/layout/layout.h"
#include "harness.h"
#include "inputs.h"
#include "text/asm/assemble.h"

#define LAYOUT_NOTE "//# layout 'layout'\n"

/* The text with the fingerprint that the layout names; or else the first. */
static const MappedFile *text_for(Span layout)
{
    static Arena arena;
    static Paths paths;
    static VECTOR(MappedFile) texts;
    Error error;
    if (!texts.count && (!folder_list(fixture_path("texts"), &arena, &paths) || !paths.count))
        finding("the fixtures have no texts");
    while (texts.count < paths.count) {
        VECTOR_PUSH(&texts, (MappedFile){0});
        if (!mapped_file_init(VECTOR_LAST(&texts), paths.items[texts.count - 1], &error))
            finding("%s", error.message);
    }
    Cursor owner = cursor_at(layout, LAYOUT_CHECKED_OFFSET);
    char name[32];
    snprintf(name, sizeof name, "%016" PRIx64, cursor_u64(&owner));
    size_t index = paths.count - 1;
    while (index > 0 && !span_ends_with(span_of(paths.items[index]), span_of(name)))
        index--;
    return &texts.items[index];
}

/* `more` is added to the text. */
static bool assemble_with(Span text, const char *more, Span layout, Product *product)
{
    CLEANUP(buffer_deinit) Buffer whole = {0};
    buffer_add(&whole, text);
    buffer_text(&whole, more);
    const MemoryFile files[] = {{TEXT_NAME, buffer_span(&whole)}, {"layout", layout}};
    AssembleOptions options = {(const char *[]){TEXT_NAME, NULL},
                               .memory = &(MemoryFiles){files, COUNT_OF(files)},
                               .output = IMAGE_NAME};
    Error error = {0};
    return explained(assemble_in_memory(&options, product, (DiagnosticSink){0}, &error), &error);
}

static void check_damage(Span text, Span layout)
{
    CLEANUP(layout_deinit) Layout parts = {0};
    CLEANUP(product_deinit) Product alone = {0}, with_layout = {0};
    Error ignored;
    if (layout_unpack(&parts, layout, &ignored))
        return;
    if (!assemble_with(text, "", layout, &alone) ||
        !assemble_with(text, LAYOUT_NOTE, layout, &with_layout) ||
        !span_equal(buffer_span(&alone.image), buffer_span(&with_layout.image)))
        finding("a damaged layout has changed the result");
}

static void forge(Buffer *forged, Span input)
{
    Cursor cursor = cursor_at(input, LAYOUT_CHECKED_OFFSET + sizeof(uint64_t));
    for (size_t i = 0; i < LAYOUT_STORED_PARTS; i++)
        take_bytes(&cursor);
    bool is_open = span_starts_with(input, SPAN("open"));
    buffer_add(forged, span_make(input.data, is_open ? cursor.offset : input.size));
    if (is_open) {
        put_number(forged, cursor_remaining(&cursor));
        deflate_compress(forged, cursor_rest(&cursor));
    }
    if (forged->size >= LAYOUT_CHECKED_OFFSET)
        layout_seal(forged);
}

void fuzz_layout(Span input)
{
    static const char *const endings[] = {LAYOUT_NOTE, LAYOUT_NOTE ".class Added {}\n"};
    Span text = text_for(input)->bytes;
    check_damage(text, input);
    CLEANUP(buffer_deinit) Buffer forged = {0};
    forge(&forged, input);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        CLEANUP(product_deinit) Product product = {0};
        assemble_with(text, endings[i], buffer_span(&forged), &product);
    }
}
