/* Errors and warnings about places in the text. */
#pragma once

#include "asm/source.h"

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

/* Appends them in the order of the text: `file:line:column`, the line, and a caret under the place;
 * or `file(line) : error : …` alone, which is what MSBuild reads from ilasm. */
void diagnostics_print(Diagnostics *diagnostics, Source *source, bool like_ilasm, Buffer *report);
