/* Finds the IL that the runtime would refuse or make nonsense of, and the references that it would
 * not resolve. It is no verifier: unsafe code that the JIT accepts is sound. */
#pragma once

#include "analysis/typing/typing.h"
#include "base/diagnostic.h"

typedef enum FindingKind {
#define FINDING(id, name) FINDING_##id,
#include "analysis/check/findings.def"
} FindingKind;

const char *finding_kind_name(FindingKind kind);

/* The types of a stack's slots as text, with the top last. */
typedef struct SpelledStack {
    const char *text; /* Null where the stack is not known. */
    const char *const *slots;
    uint32_t depth;
} SpelledStack;

typedef struct Finding {
    FindingKind kind;
    const char *message;
    uint32_t method; /* A MethodDef row; or zero for a reference that no code uses. */
    const char *method_name;
    uint32_t offset;
    SpelledStack stack, other_stack; /* A join has both. */
    const char *file;                /* Null if no line is known. */
    TextPosition start, end;         /* Of the statement, or the line of IL text, in that file. */
} Finding;

/* Some methods with a body that could not be checked in full. */
typedef struct Omission {
    const char *reason;
    size_t methods;
} Omission;

/* A zeroed one is ready. It owns all of its text. */
typedef struct CheckReport {
    VECTOR(Finding) findings; /* By method, then by offset. */
    VECTOR(Omission) omissions;
    Map omission_by_reason; /* Its place among those, from 1. */
    size_t checked;
    const char *missing_framework; /* A warning, if that kept anything from being checked. */
    Arena arena;
} CheckReport;

void check_report_deinit(CheckReport *report);
void check_report_omit(CheckReport *report, const char *reason, size_t methods);

/* Searches the places in `given`, then those that the module's path implies. Its findings have no
 * lines. Fails only if the tables are damaged, or the module is too complex for its size. */
MUST_CHECK bool check_module(const Module *module, const References *given, CheckReport *report,
                             Error *error);

/* The same, where the caller knows better than the module what its framework is. */
MUST_CHECK bool check_module_for_target(const Module *module, const References *given,
                                        const FrameworkClues *clues, CheckReport *report,
                                        Error *error);

/* The same for a file, with the lines of its PDB. `memory` may be null. */
MUST_CHECK bool check_file(const MemoryFiles *memory, const char *path, const References *given,
                           CheckReport *report, Error *error);

/* Types one method, and fails at the first fault in the use of the stack, of branches, of handlers
 * or of prefixes. The JIT refuses those, where a wrong operand or reference may well pass. */
MUST_CHECK bool check_structure(Typing *typing, uint32_t method, Span body, Error *error);
