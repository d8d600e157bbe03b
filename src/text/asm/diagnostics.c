#include "text/asm/diagnostics.h"

#include <stdarg.h>

#include "base/unicode.h"
#include "syntax/literal.h"
#include "text/asm/weave/weave.h"

enum {
    MOST_SHOWN = 100,    /* Of each severity. */
    CONTEXT_BYTES = 160, /* On each side of the caret. */
};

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
    error_format_list(&text, format, arguments);
    va_end(arguments);
    diagnostics_add(diagnostics, place, severity, text.message);
}

/* Control characters would act on the terminal. */
static void print_harmlessly(Buffer *report, Span text)
{
    for (size_t size; text.size; text = span_skip(text, MAXIMUM(size, 1))) {
        uint32_t character;
        size = utf8_decode(text, &character);
        bool is_harmless = size && (!character_is_invisible(character) || character == '\t');
        buffer_add(report, is_harmless ? span_make(text.data, size) : SPAN("?"));
    }
    buffer_char(report, '\n');
}

static void print_excerpt(Buffer *report, Span line, Place place)
{
    size_t before = MINIMUM((size_t)(place - line.data), line.size);
    size_t start = before - MINIMUM(before, CONTEXT_BYTES),
           end = MINIMUM(line.size, before + CONTEXT_BYTES);
    while (start > 0 && start < before && utf8_continues(line.data[start]))
        start++;
    while (end > before && end < line.size && utf8_continues(line.data[end]))
        end--;
    print_harmlessly(report, span_make(line.data + start, end - start));
    for (size_t i = start; i < before; i++)
        if (!utf8_continues(line.data[i]))
            buffer_char(report, line.data[i] == '\t' ? '\t' : ' ');
    buffer_text(report, "^\n");
}

static const char *severity_name(Severity severity)
{
    return severity == SEVERITY_ERROR ? "error" : "warning";
}

void print_like_compilers(Buffer *report, const char *path, uint32_t line, uint32_t column,
                          Severity severity, const char *code, const char *message)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    buffer_text(&text, path);
    if (line)
        buffer_format(&text, "(%u,%u)", line, column);
    buffer_format(&text, ": %s %s: %s", severity_name(severity), code, message);
    print_harmlessly(report, buffer_span(&text));
}

static void print_diagnostic(const Diagnostic *diagnostic, const Source *source, MessageForm form,
                             Buffer *report)
{
    Position position =
        diagnostic->place ? source_position(source, diagnostic->place) : (Position){0};
    const SourceFile *file = position.file ? position.file : source->files.first;
    if (form == FORM_OF_COMPILERS) {
        print_like_compilers(report, file->path, file->is_generated ? 0 : position.line,
                             position.column, diagnostic->severity, CODE_OF_TEXT,
                             diagnostic->message);
        return;
    }
    bool like_ilasm = form == FORM_OF_ILASM;
    buffer_text(report, file->path);
    if (diagnostic->place && like_ilasm)
        buffer_format(report, "(%u)", position.line);
    else if (diagnostic->place)
        buffer_format(report, ":%u:%u", position.line, position.column);
    const char *separator = like_ilasm ? " : " : ": ";
    buffer_format(report, "%s%s%s", separator, severity_name(diagnostic->severity), separator);
    print_harmlessly(report, span_of(diagnostic->message));
    Span line = position.file && !like_ilasm ? position_line(&position) : (Span){0};
    if (line.data)
        print_excerpt(report, line, position.place);
}

static int compare_places(const void *a, const void *b)
{
    return COMPARE((uintptr_t)((const Diagnostic *)a)->place,
                   (uintptr_t)((const Diagnostic *)b)->place);
}

void diagnostics_print(Diagnostics *diagnostics, Source *source, MessageForm form, Buffer *report)
{
    VECTOR_EACH (diagnostic, &diagnostics->list)
        if (diagnostic->place)
            source_index_lines(source);
    VECTOR_SORT(&diagnostics->list, compare_places);
    size_t seen[] = {[SEVERITY_WARNING] = 0, [SEVERITY_ERROR] = 0}, hidden = 0;
    VECTOR_EACH (diagnostic, &diagnostics->list) {
        if (seen[diagnostic->severity]++ < MOST_SHOWN)
            print_diagnostic(diagnostic, source, form, report);
        else
            hidden++;
    }
    if (hidden)
        buffer_format(report, "%s: %zu more messages are not shown\n", source->files.first->path,
                      hidden);
}
