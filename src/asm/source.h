/* The IL text, and the messages about places in it. A place is a pointer into the text. */
#pragma once

#include "base/buffer.h"
#include "base/file.h"
#include "base/vector.h"

typedef const uint8_t *Place;

typedef struct Source {
    const char *path; /* Borrowed. */
    MappedFile file;
    Buffer converted;
    Span text;
    VECTOR(Place) line_starts; /* Empty until source_index_lines. */
} Source;

MUST_CHECK bool source_init(Source *source, const char *path, Error *error);
void source_deinit(Source *source);

void source_index_lines(Source *source);

typedef struct Position {
    uint32_t line, column; /* From 1. The column counts characters. */
    Span text;             /* The whole line, without its ending. */
} Position;

/* The lines must have been indexed. */
Position source_position(const Source *source, Place place);

typedef enum Severity {
    SEVERITY_WARNING,
    SEVERITY_ERROR
} Severity;

typedef struct Diagnostic {
    Place place; /* Null if it concerns the text as a whole. */
    Severity severity;
    const char *message;
} Diagnostic;

/* Each thread collects its own. A zeroed one is ready. */
typedef struct Diagnostics {
    VECTOR(Diagnostic) list;
    size_t errors;
    Arena arena;
} Diagnostics;

void diagnostics_deinit(Diagnostics *diagnostics);
void diagnostics_add(Diagnostics *diagnostics, Place place, Severity severity, const char *message);
void diagnose(Diagnostics *diagnostics, Place place, Severity severity, const char *format, ...)
    PRINTF_LIKE(4);

/* Appends them in the order of the text: `file:line:column`, the line, and a caret under the place.
 */
void diagnostics_print(Diagnostics *diagnostics, Source *source, Buffer *report);
