#include "cli/output/diagnostics.h"

#include "base/unicode.h"
#include "syntax/literal.h"

enum {
    CONTEXT_BYTES = 160 /* On each side of the caret. */
};

/* Control characters would act on the terminal. */
static void add_harmless_line(Buffer *lines, Span text)
{
    for (size_t size; text.size; text = span_skip(text, MAXIMUM(size, 1))) {
        uint32_t character;
        size = utf8_decode(text, &character);
        bool is_harmless = size && (!character_is_invisible(character) || character == '\t');
        buffer_add(lines, is_harmless ? span_make(text.data, size) : SPAN("?"));
    }
    buffer_char(lines, '\n');
}

static void add_excerpt(Buffer *lines, Span line, size_t before)
{
    size_t start = before - MINIMUM(before, CONTEXT_BYTES),
           end = MINIMUM(line.size, before + CONTEXT_BYTES);
    while (start > 0 && start < before && utf8_continues(line.data[start]))
        start++;
    while (end > before && end < line.size && utf8_continues(line.data[end]))
        end--;
    add_harmless_line(lines, span_make(line.data + start, end - start));
    for (size_t i = start; i < before; i++)
        if (!utf8_continues(line.data[i]))
            buffer_char(lines, line.data[i] == '\t' ? '\t' : ' ');
    buffer_text(lines, "^\n");
}

static const char *severity_name(const Diagnostic *diagnostic)
{
    return diagnostic->severity == SEVERITY_ERROR ? "error" : "warning";
}

/* Adds the diagnostic and returns true if it is a note, which looks the same in every form. */
static bool add_note(Buffer *lines, const Diagnostic *diagnostic)
{
    if (diagnostic->severity == SEVERITY_NOTE)
        buffer_format(lines, "%s: %s\n", diagnostic->file, diagnostic->message);
    return diagnostic->severity == SEVERITY_NOTE;
}

static void add_with_excerpt(void *lines, const Diagnostic *diagnostic)
{
    if (add_note(lines, diagnostic))
        return;
    buffer_text(lines, diagnostic->file);
    if (diagnostic->start.line)
        buffer_format(lines, ":%u:%u", diagnostic->start.line, diagnostic->start.column);
    buffer_format(lines, ": %s: ", severity_name(diagnostic));
    add_harmless_line(lines, span_of(diagnostic->message));
    if (diagnostic->line_text.data)
        add_excerpt(lines, diagnostic->line_text, diagnostic->line_offset);
}

static void add_like_ilasm(void *lines, const Diagnostic *diagnostic)
{
    if (add_note(lines, diagnostic))
        return;
    buffer_text(lines, diagnostic->file);
    if (diagnostic->start.line)
        buffer_format(lines, "(%u)", diagnostic->start.line);
    buffer_format(lines, " : %s : ", severity_name(diagnostic));
    add_harmless_line(lines, span_of(diagnostic->message));
}

static void add_like_compilers(void *lines, const Diagnostic *diagnostic)
{
    if (add_note(lines, diagnostic))
        return;
    CLEANUP(buffer_deinit) Buffer text = {0};
    buffer_text(&text, diagnostic->file);
    if (diagnostic->start.line)
        buffer_format(&text, "(%u,%u)", diagnostic->start.line, diagnostic->start.column);
    buffer_format(&text, ": %s %s: %s", severity_name(diagnostic), diagnostic->code,
                  diagnostic->message);
    add_harmless_line(lines, buffer_span(&text));
}

DiagnosticSink worded_with_excerpts(Buffer *lines)
{
    return (DiagnosticSink){add_with_excerpt, lines};
}

DiagnosticSink worded_like_ilasm(Buffer *lines)
{
    return (DiagnosticSink){add_like_ilasm, lines};
}

DiagnosticSink worded_like_compilers(Buffer *lines)
{
    return (DiagnosticSink){add_like_compilers, lines};
}
