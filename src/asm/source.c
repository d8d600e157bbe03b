#include "asm/source.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/unicode.h"

enum {
    MOST_SHOWN = 100,    /* Of each severity. */
    CONTEXT_BYTES = 160, /* On each side of the caret. */
};

bool source_init(Source *source, const char *path, Error *error)
{
    *source = (Source){.path = path};
    if (!mapped_file_init(&source->file, path, error))
        return false;
    source->text = text_without_mark(source->file.bytes, &source->converted);
    Span head = span_make(source->text.data, MINIMUM(source->text.size, 256));
    if (span_find(head, 0) < head.size)
        return FAIL(error, "%s: not IL text: %s", path,
                    span_starts_with(head, SPAN("MZ"))
                        ? "it is an assembly, which `ilk dis` turns into text"
                        : "it is binary, or UTF-16 without a byte order mark");
    return source->text.size || FAIL(error, "%s: the file is empty", path);
}

void source_deinit(Source *source)
{
    vector_deinit(&source->line_starts);
    buffer_deinit(&source->converted);
    mapped_file_deinit(&source->file);
}

void source_index_lines(Source *source)
{
    if (source->line_starts.count)
        return;
    for (Span rest = source->text; rest.size;)
        VECTOR_PUSH(&source->line_starts, span_split(&rest, '\n').data);
}

static bool continues_character(uint8_t byte)
{
    return (byte & 0xC0) == 0x80;
}

Position source_position(const Source *source, Place place)
{
    size_t low = 0, high = source->line_starts.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(source->line_starts.items[middle] <= place ? &low : &high) = middle;
    }
    Place start = source->line_starts.items[low];
    Span rest = span_skip(source->text, (size_t)(start - source->text.data));
    Position position = {(uint32_t)low + 1, 1, span_split(&rest, '\n')};
    if (span_ends_with(position.text, SPAN("\r")))
        position.text.size--;
    for (Place next = start; next < place && next < start + position.text.size; next++)
        position.column += !continues_character(*next);
    return position;
}

void diagnostics_deinit(Diagnostics *diagnostics)
{
    vector_deinit(&diagnostics->list);
    arena_deinit(&diagnostics->arena);
}

void diagnostics_add(Diagnostics *diagnostics, Place place, Severity severity, const char *message)
{
    VECTOR_PUSH(&diagnostics->list,
                (Diagnostic){place, severity, arena_string(&diagnostics->arena, span_of(message))});
    diagnostics->errors += severity == SEVERITY_ERROR;
}

void diagnose(Diagnostics *diagnostics, Place place, Severity severity, const char *format, ...)
{
    Error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    diagnostics_add(diagnostics, place, severity, text.message);
}

/* Control characters would act on the terminal. */
static void print_harmlessly(Buffer *report, Span text)
{
    for (size_t i = 0; i < text.size; i++)
        buffer_char(report, (text.data[i] < ' ' && text.data[i] != '\t') || text.data[i] == 0x7F
                                ? '?'
                                : text.data[i]);
    buffer_char(report, '\n');
}

static void print_excerpt(Buffer *report, Span line, Place place)
{
    size_t before = MINIMUM((size_t)(place - line.data), line.size);
    size_t start = before - MINIMUM(before, CONTEXT_BYTES),
           end = MINIMUM(line.size, before + CONTEXT_BYTES);
    while (start > 0 && start < before && continues_character(line.data[start]))
        start++;
    while (end > before && end < line.size && continues_character(line.data[end]))
        end--;
    print_harmlessly(report, span_make(line.data + start, end - start));
    for (size_t i = start; i < before; i++)
        if (!continues_character(line.data[i]))
            buffer_char(report, line.data[i] == '\t' ? '\t' : ' ');
    buffer_text(report, "^\n");
}

static void print_diagnostic(const Diagnostic *diagnostic, const Source *source, Buffer *report)
{
    Position position =
        diagnostic->place ? source_position(source, diagnostic->place) : (Position){0};
    buffer_text(report, source->path);
    if (diagnostic->place)
        buffer_format(report, ":%u:%u", position.line, position.column);
    buffer_text(report, diagnostic->severity == SEVERITY_ERROR ? ": error: " : ": warning: ");
    print_harmlessly(report, span_of(diagnostic->message));
    if (diagnostic->place)
        print_excerpt(report, position.text, diagnostic->place);
}

static int compare_places(const void *a, const void *b)
{
    return COMPARE((uintptr_t)((const Diagnostic *)a)->place,
                   (uintptr_t)((const Diagnostic *)b)->place);
}

void diagnostics_print(Diagnostics *diagnostics, Source *source, Buffer *report)
{
    if (diagnostics->list.count)
        source_index_lines(source);
    VECTOR_SORT(&diagnostics->list, compare_places);
    size_t seen[] = {[SEVERITY_WARNING] = 0, [SEVERITY_ERROR] = 0}, hidden = 0;
    VECTOR_EACH (diagnostic, &diagnostics->list) {
        if (seen[diagnostic->severity]++ < MOST_SHOWN)
            print_diagnostic(diagnostic, source, report);
        else
            hidden++;
    }
    if (hidden)
        buffer_format(report, "%s: %zu more messages are not shown\n", source->path, hidden);
}
