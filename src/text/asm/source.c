#include "text/asm/source.h"

#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "os/pages.h"
#include "text/asm/parse/scan.h"

enum {
    CHECKPOINT_DISTANCE = 128,
};

/* The line and the column at a multiple of CHECKPOINT_DISTANCE bytes. Any other position is counted
 * on from the checkpoint before it. */
typedef struct Checkpoint {
    uint32_t line, column;
} Checkpoint;

void source_deinit(Source *source)
{
    LIST_EACH (file, &source->files) {
        vector_deinit(&file->checkpoints);
        buffer_deinit(&file->converted);
        mapped_file_deinit(&file->mapped);
    }
    buffer_deinit(&source->expanded);
    vector_deinit(&source->segments);
    arena_deinit(&source->arena);
}

static bool read_text(SourceFile *file, const MemoryFiles *memory, bool is_input, Error *error)
{
    if (!(is_input ? mapped_file_init_input_in : mapped_file_init_in)(&file->mapped, memory,
                                                                      file->path, error))
        return false;
    if (!text_decode_strictly(file->mapped.bytes, &file->converted, &file->text, error))
        return FAIL_WITHIN(error, "%s", file->path);
    if (text_check_not_binary(file->text, error))
        return true;
    if (span_starts_with(file->text, SPAN("MZ")))
        error_format(error, "it is an assembly, which `ilk dis` turns into text");
    return FAIL_WITHIN(error, "%s: not IL text", file->path);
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
    const MemoryFile *in_memory = memory_files_find(source->memory, path);
    LIST_EACH (file, &source->files)
        if (in_memory ? strcmp(file->path, path) == 0 : file_same(file->path, path))
            return file;
    SourceFile *file = source_add(source, path, (Span){0});
    return read_text(file, source->memory, is_input, error) ? file : NULL;
}

/* Advances a checkpoint. A line ending counts at its last byte, so a CR LF across `end` counts
 * once. */
static Checkpoint pass_over(Checkpoint from, Span text, size_t start, size_t end)
{
    TextPlace next = text.data + start, stop = text.data + end;
    for (TextPlace ending; (ending = scan_line(next, stop)) < stop; next = ending + 1) {
        Span rest = span_skip(text, (size_t)(ending - text.data));
        bool is_last_byte = *ending == '\n' || text_ending_size(rest, ENDINGS_USUAL) == 1;
        from = (Checkpoint){from.line + is_last_byte, 1};
    }
    for (; next < stop; next++)
        from.column += !utf8_continues(*next);
    return from;
}

static void index_file(SourceFile *file)
{
    Checkpoint reached = {1, 1};
    VECTOR_PUSH(&file->checkpoints, reached);
    for (size_t end = CHECKPOINT_DISTANCE; end <= file->text.size; end += CHECKPOINT_DISTANCE) {
        reached = pass_over(reached, file->text, end - CHECKPOINT_DISTANCE, end);
        VECTOR_PUSH(&file->checkpoints, reached);
    }
}

void source_index_lines(Source *source)
{
    LIST_EACH (file, &source->files)
        if (!file->checkpoints.count)
            index_file(file);
}

void source_let_go(const Source *source, TextPlace start, TextPlace end)
{
    const MappedFile *file = &source->files.first->mapped;
    if (file->mapping && span_reaches(file->bytes, start) && span_reaches(file->bytes, end) &&
        start < end)
        pages_let_go(span_make(start, (size_t)(end - start)));
}

static TextPlace origin_of(const Source *source, TextPlace place)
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

static const SourceFile *file_holding(const Source *source, TextPlace origin)
{
    const SourceFile *file = source->files.first;
    while (file->next && !span_reaches(file->text, origin))
        file = file->next;
    return file;
}

Position source_position(const Source *source, TextPlace place)
{
    place = origin_of(source, place);
    const SourceFile *file = file_holding(source, place);
    size_t offset = MINIMUM((size_t)(place - file->text.data), file->text.size);
    Checkpoint found = pass_over(file->checkpoints.items[offset / CHECKPOINT_DISTANCE], file->text,
                                 offset - offset % CHECKPOINT_DISTANCE, offset);
    return (Position){file, file->text.data + offset, found.line, found.column};
}

Span position_line(const Position *position)
{
    Span text = position->file->text;
    size_t start = (size_t)(position->place - text.data);
    while (start > 0 && !text_ending_size(span_skip(text, start - 1), ENDINGS_USUAL))
        start--;
    Span rest = span_skip(text, start);
    return text_take_line(&rest, ENDINGS_USUAL);
}

const char *source_path_from(const Source *source, TextPlace place, Span name, bool or_current,
                             Arena *arena)
{
    const SourceFile *file =
        place ? file_holding(source, origin_of(source, place)) : source->files.first;
    const char *beside = path_beside(arena, file->path, name);
    const char *as_written = arena_string(arena, name);
    return or_current && !file_exists_in(source->memory, beside) &&
                   file_exists_in(source->memory, as_written)
               ? as_written
               : beside;
}
