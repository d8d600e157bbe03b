/* Errors and warnings about ranges of text, as data. The caller formats and prints them. */
#pragma once

#include "base/span.h"

typedef enum Severity {
    SEVERITY_WARNING,
    SEVERITY_ERROR,
    SEVERITY_NOTE, /* Says how many diagnostics were left out. */
} Severity;

/* Diagnostic codes, as MSBuild shows and filters them. */
#define CODE_OF_TEXT "ILK0001"
#define CODE_OF_PLACE "ILK0002"
#define CODE_OF_CHECK "ILK0003"
#define CODE_OF_BUILD "ILK0004"
#define CODE_OF_PATCH "ILK0005"

typedef struct TextPosition {
    uint32_t line, column; /* From 1. The column counts characters. */
} TextPosition;

typedef struct Diagnostic {
    Severity severity;
    const char *code, *message;
    const char *file;

    /* `end` is the first position after the range, which may be empty. Both are zero if the
     * diagnostic is about the file as a whole. */
    TextPosition start, end;

    Span line_text;     /* The line of `start` without its ending, if it is known. */
    size_t line_offset; /* The byte offset of `start` in `line_text`. */
} Diagnostic;

typedef struct DiagnosticSink {
    /* The diagnostic and its strings last only for the call. */
    void (*receive)(void *context, const Diagnostic *diagnostic);
    void *context;
} DiagnosticSink;

/* A zeroed sink discards the diagnostic. */
static inline void diagnostic_send(DiagnosticSink sink, const Diagnostic *diagnostic)
{
    if (sink.receive)
        sink.receive(sink.context, diagnostic);
}
