#include "text/asm/diagnostics.h"

#include <stdarg.h>

#include "base/unicode.h"
#include "text/asm/parse/lexer.h"

enum {
    MOST_SHOWN = 100, /* Of each severity. */
};

void diagnostics_deinit(DiagnosticLog *diagnostics)
{
    vector_deinit(&diagnostics->list);
    arena_deinit(&diagnostics->arena);
}

void diagnostics_add(DiagnosticLog *diagnostics, TextPlace place, Severity severity,
                     const char *message)
{
    VECTOR_PUSH(
        &diagnostics->list,
        (LoggedDiagnostic){place, severity, arena_string(&diagnostics->arena, span_of(message))});
    diagnostics->errors += severity == SEVERITY_ERROR;
}

void diagnose(DiagnosticLog *diagnostics, TextPlace place, Severity severity, const char *format,
              ...)
{
    Error text;
    va_list arguments;
    va_start(arguments, format);
    error_format_list(&text, format, arguments);
    va_end(arguments);
    diagnostics_add(diagnostics, place, severity, text.message);
}

/* The range is the lexeme at the position, or is empty if none starts there. */
static void set_range(Diagnostic *diagnostic, Position position)
{
    Span line = position_line(&position);
    diagnostic->start = diagnostic->end = (TextPosition){position.line, position.column};
    diagnostic->line_text = line;
    diagnostic->line_offset =
        line.data ? MINIMUM((size_t)(position.place - line.data), line.size) : 0;
    if (diagnostic->line_offset == line.size)
        return;
    Lexer lexer;
    lexer_init(&lexer, span_skip(line, diagnostic->line_offset));
    Span lexeme = lexer.now.text;
    for (size_t i = 0; lexeme.data == position.place && i < lexeme.size; i++)
        diagnostic->end.column += !utf8_continues(span_at(lexeme, i));
}

static void deliver(const LoggedDiagnostic *logged, const Source *source, DiagnosticSink sink)
{
    Position position = logged->place ? source_position(source, logged->place) : (Position){0};
    const SourceFile *file = position.file ? position.file : source->files.first;
    Diagnostic diagnostic = {logged->severity, CODE_OF_TEXT, logged->message, .file = file->path};
    if (position.file && !file->is_generated)
        set_range(&diagnostic, position);
    diagnostic_send(sink, &diagnostic);
}

static int compare_places(const void *a, const void *b)
{
    return COMPARE((uintptr_t)((const LoggedDiagnostic *)a)->place,
                   (uintptr_t)((const LoggedDiagnostic *)b)->place);
}

void diagnostics_deliver(DiagnosticLog *diagnostics, Source *source, DiagnosticSink sink)
{
    VECTOR_EACH (diagnostic, &diagnostics->list)
        if (diagnostic->place)
            source_index_lines(source);
    VECTOR_SORT(&diagnostics->list, compare_places);
    size_t seen[] = {[SEVERITY_WARNING] = 0, [SEVERITY_ERROR] = 0}, hidden = 0;
    VECTOR_EACH (diagnostic, &diagnostics->list) {
        if (seen[diagnostic->severity]++ < MOST_SHOWN)
            deliver(diagnostic, source, sink);
        else
            hidden++;
    }
    if (!hidden)
        return;
    const char *count =
        arena_format(&diagnostics->arena, "%zu more messages are not shown", hidden);
    deliver(&(LoggedDiagnostic){NULL, SEVERITY_NOTE, count}, source, sink);
}
