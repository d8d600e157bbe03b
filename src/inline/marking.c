/* When F# optimises, it inlines a small function into its callers, and stores it in the assembly
 * for other assemblies to inline. So the optimised build is made from copies of the files with
 * blocks, in which each block is a marker: a statement too large to inline. Every other line keeps
 * its number. */
#include "base/text.h"
#include "inline/anchor.h"
#include "inline/weaver.h"

enum {
    /* F# inlines a function of at most 8 calls, plus one for each of its parameters. */
    CALLS_IN_MARKER = 64
};

/* With `do`, the marker can also stand among the definitions of a class or a module. */
static void write_marker(Buffer *copy, const Host *host, const Block *block)
{
    buffer_spaces(copy, fsharp_statement_column(host, block) - 1);
    buffer_text(copy, "do (");
    for (int i = 0; i < CALLS_IN_MARKER; i++)
        buffer_text(copy, "global.System.GC.KeepAlive(\"" MARKER_TEXT "\"); ");
    buffer_text(copy, "())");
}

static bool holds(Extent extent, uint32_t position)
{
    return extent.start <= position && position < extent.end;
}

/* The block whose `#if` group contains a position, outside the code that the block replaces. */
static const Block *block_around(const HostFile *file, uint32_t position)
{
    VECTOR_EACH (block, &file->blocks)
        if (holds(block->group, position) && !holds(block->replaced, position))
            return block;
    return NULL;
}

/* The source path can end up in the code, as in a quotation, so a `#line` gives the original path.
 * Adding a line would rename closures, so the directive replaces a spare line. */
static uint32_t line_for_path(const HostFile *file)
{
    uint32_t first_endif = host_line(file, file->blocks.items[0].group.end - 1);
    return file->spare_line ? MINIMUM(file->spare_line, first_endif) : first_endif;
}

/* F# applies --pathmap to a `#line` path as to a file's, except in __SOURCE_DIRECTORY__. */
static const char *path_for_line(const Host *host)
{
    Span text = host->file.text;
    bool names_folder = span_search(text, SPAN("__SOURCE_DIRECTORY__")) < text.size;
    return names_folder ? host->document_name : host->file.path;
}

static void write_lines(Buffer *copy, const Host *host)
{
    const HostFile *file = &host->file;
    uint32_t path_line = line_for_path(file), number = 0;
    for (Span rest = file->text; rest.size;) {
        uint32_t start = file->lines.items[number++];
        Span line = text_take_line(&rest, ENDINGS_FSHARP);
        uint32_t end = start + (uint32_t)line.size;
        const Block *block = line.size ? block_around(file, end - 1) : NULL;
        if (number == path_line)
            buffer_format(copy, "#line %u @\"%s\"", number + 1, path_for_line(host));
        else if (block && holds((Extent){start, end}, block->group.start))
            write_marker(copy, host, block);
        else if (!block)
            buffer_add(copy, line);
        buffer_add(
            copy, span_make(file->text.data + end,
                            language_line_ending_size(file->language, span_skip(file->text, end))));
    }
}

/* The compiler's --codepage applies to a file without a byte order mark, so the copy has one only
 * if the original does. */
bool write_marked_copy(const Host *host, const char *path, Error *error)
{
    CLEANUP(mapped_file_deinit) MappedFile original = {0};
    CLEANUP(buffer_deinit) Buffer copy = {0};
    if (!mapped_file_init(&original, host->file.path, error))
        return false;
    if (!span_equal(original.bytes, host->file.text))
        buffer_text(&copy, "\xEF\xBB\xBF");
    write_lines(&copy, host);
    return file_write(path, buffer_span(&copy), error);
}
