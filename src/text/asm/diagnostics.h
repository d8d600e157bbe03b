/* Errors and warnings about places in the text. */
#pragma once

#include "text/asm/source.h"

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

typedef enum MessageForm {
    FORM_WITH_EXCERPT, /* `file:line:column: error: …`, the line, and a caret under the place. */
    FORM_OF_ILASM,     /* `file(line) : error : …` */
    FORM_OF_COMPILERS, /* `file(line,column): error CODE: …` */
} MessageForm;

/* Appends them in the order of the text. */
void diagnostics_print(Diagnostics *diagnostics, Source *source, MessageForm form, Buffer *report);

/* Appends one message in the form of compilers. It is about the whole file if `line` is zero. */
void print_like_compilers(Buffer *report, const char *path, uint32_t line, uint32_t column,
                          Severity severity, const char *code, const char *message);
