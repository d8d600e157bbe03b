/* Collects errors and warnings by their places in the text, and gives them lines and columns only
 * once they are delivered. */
#pragma once

#include "base/diagnostic.h"
#include "text/asm/source.h"

typedef struct LoggedDiagnostic {
    TextPlace place; /* Null if it concerns the text as a whole. */
    Severity severity;
    const char *message;
} LoggedDiagnostic;

/* Each thread has its own log. A zeroed log is ready. */
typedef struct DiagnosticLog {
    VECTOR(LoggedDiagnostic) list;
    size_t errors;
    Arena arena;
} DiagnosticLog;

void diagnostics_deinit(DiagnosticLog *diagnostics);
void diagnostics_add(DiagnosticLog *diagnostics, TextPlace place, Severity severity,
                     const char *message);
void diagnose(DiagnosticLog *diagnostics, TextPlace place, Severity severity, const char *format,
              ...) PRINTF_LIKE(4);

/* Sends the diagnostics in text order, up to 100 of each severity. A note then counts the rest. */
void diagnostics_deliver(DiagnosticLog *diagnostics, Source *source, DiagnosticSink sink);
