#include "asm/source.h"

#include "base/path.h"
#include "base/unicode.h"

enum {
    BYTES_CHECKED_FOR_TEXT = 256
};

void source_deinit(Source *source)
{
    LIST_EACH (file, &source->files) {
        vector_deinit(&file->line_starts);
        buffer_deinit(&file->converted);
        mapped_file_deinit(&file->mapped);
    }
    buffer_deinit(&source->expanded);
    vector_deinit(&source->segments);
    arena_deinit(&source->arena);
}

static bool read_text(SourceFile *file, bool is_input, Error *error)
{
    if (!(is_input ? mapped_file_init_input : mapped_file_init)(&file->mapped, file->path, error))
        return false;
    file->text = text_without_mark(file->mapped.bytes, &file->converted);
    Span head = span_make(file->text.data, MINIMUM(file->text.size, BYTES_CHECKED_FOR_TEXT));
    return span_find(head, 0) == head.size ||
           FAIL(error, "%s: not IL text: %s", file->path,
                span_starts_with(head, SPAN("MZ"))
                    ? "it is an assembly, which `ilk dis` turns into text"
                    : "it is binary, or UTF-16 without a byte order mark");
}

SourceFile *source_add(Source *source, const char *path, Span text)
{
    SourceFile *file = ARENA_NEW(&source->arena, SourceFile, 1);
    *file = (SourceFile){.path = arena_string(&source->arena, span_of(path)), .text = text};
    LIST_APPEND(&source->files, file);
    return file;
}

SourceFile *source_open(Source *source, const char *path, bool is_input, Error *error)
{
    LIST_EACH (file, &source->files)
        if (file_same(file->path, path))
            return file;
    SourceFile *file = source_add(source, path, (Span){0});
    return read_text(file, is_input, error) ? file : NULL;
}

void source_index_lines(Source *source)
{
    LIST_EACH (file, &source->files)
        for (Span rest = file->line_starts.count ? (Span){0} : file->text; rest.size;)
            VECTOR_PUSH(&file->line_starts, span_split(&rest, '\n').data);
}

static Place origin_of(const Source *source, Place place)
{
    if (!source->segments.count || !span_reaches(source->text, place))
        return place;
    size_t offset = (size_t)(place - source->text.data), low = 0, high = source->segments.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(source->segments.items[middle].offset <= offset ? &low : &high) = middle;
    }
    const Segment *segment = &source->segments.items[low];
    return segment->origin + (segment->is_copy ? offset - segment->offset : 0);
}

static const SourceFile *file_holding(const Source *source, Place origin)
{
    const SourceFile *file = source->files.first;
    while (file->next && !span_reaches(file->text, origin))
        file = file->next;
    return file;
}

Position source_position(const Source *source, Place place)
{
    place = origin_of(source, place);
    const SourceFile *file = file_holding(source, place);
    size_t low = 0, high = file->line_starts.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(file->line_starts.items[middle] <= place ? &low : &high) = middle;
    }
    Place start = file->line_starts.items[low];
    Span rest = span_skip(file->text, (size_t)(start - file->text.data));
    Position position = {file, place, (uint32_t)low + 1, 1, span_split(&rest, '\n')};
    if (span_ends_with(position.text, SPAN("\r")))
        position.text.size--;
    for (Place next = start; next < place && next < start + position.text.size; next++)
        position.column += !utf8_continues(*next);
    return position;
}

const char *source_path_from(const Source *source, Place place, Span name, bool or_current,
                             Arena *arena)
{
    const SourceFile *file =
        place ? file_holding(source, origin_of(source, place)) : source->files.first;
    const char *beside = path_beside(arena, file->path, name);
    const char *as_written = arena_string(arena, name);
    return or_current && !file_exists(beside) && file_exists(as_written) ? as_written : beside;
}
