#include "asm/source.h"

#include "base/cursor.h"
#include "base/pages.h"
#include "base/path.h"
#include "base/unicode.h"

enum {
    BYTES_CHECKED_FOR_TEXT = 256,
    MILESTONE_DISTANCE = 256,
};

/* The position of every so many bytes. */
typedef struct Milestone {
    uint32_t line, column;
} Milestone;

void source_deinit(Source *source)
{
    LIST_EACH (file, &source->files) {
        vector_deinit(&file->milestones);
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

static Milestone pass_over(Milestone from, Span text)
{
    for (size_t end; (end = span_find(text, '\n')) < text.size; text = span_skip(text, end + 1))
        from = (Milestone){from.line + 1, 1};
    for (size_t i = 0; i < text.size; i++)
        from.column += !utf8_continues(text.data[i]);
    return from;
}

static void index_file(SourceFile *file)
{
    VECTOR_PUSH(&file->milestones, (Milestone){1, 1});
    for (Cursor text = cursor_over(file->text); cursor_remaining(&text) >= MILESTONE_DISTANCE;) {
        Milestone next =
            pass_over(*VECTOR_LAST(&file->milestones), cursor_span(&text, MILESTONE_DISTANCE));
        VECTOR_PUSH(&file->milestones, next);
    }
}

void source_index_lines(Source *source)
{
    LIST_EACH (file, &source->files)
        if (!file->milestones.count)
            index_file(file);
}

void source_let_go(const Source *source, Place start, Place end)
{
    const MappedFile *file = &source->files.first->mapped;
    if (!file->copy.data && span_reaches(file->bytes, start) && span_reaches(file->bytes, end) &&
        start < end)
        pages_let_go(span_make(start, (size_t)(end - start)));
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
    size_t offset = MINIMUM((size_t)(place - file->text.data), file->text.size);
    size_t beyond = offset % MILESTONE_DISTANCE;
    Milestone found = pass_over(file->milestones.items[offset / MILESTONE_DISTANCE],
                                span_make(file->text.data + offset - beyond, beyond));
    return (Position){file, file->text.data + offset, found.line, found.column};
}

Span position_line(const Position *position)
{
    Span text = position->file->text, before = {text.data, (size_t)(position->place - text.data)};
    size_t line_end = span_find_last(before, '\n');
    Span rest = span_skip(text, line_end < before.size ? line_end + 1 : 0);
    Span line = span_split(&rest, '\n');
    line.size -= span_ends_with(line, SPAN("\r"));
    return line;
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
