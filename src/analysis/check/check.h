/* Finds IL that the runtime would reject or miscompile, and references that it would fail to
 * resolve. This is not a verifier: unsafe code that the JIT accepts passes. */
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
    /* `other_stack` is set where two paths join with different stacks. */
    SpelledStack stack, other_stack;
    const char *file;        /* Null if no line is known. */
    TextPosition start, end; /* The range of the statement, or of the line of IL text. */
} Finding;

/* The number of methods that could not be checked in full for one reason. */
typedef struct Omission {
    const char *reason;
    size_t methods;
} Omission;

/* A zeroed report is empty and ready. It owns all of its text. */
typedef struct CheckReport {
    VECTOR(Finding) findings; /* By method, then by offset. */
    VECTOR(Omission) omissions;
    Map omission_by_reason; /* From a reason to its index in `omissions`, plus 1. */
    size_t checked;
    const char *missing_framework; /* A warning, if a missing framework limited the check. */
    Arena arena;
} CheckReport;

void check_report_deinit(CheckReport *report);
void check_report_omit(CheckReport *report, const char *reason, size_t methods);

/* Seeks references in `given`, then in the places that the module's path implies. The findings have
 * no source lines. Fails only if the tables are damaged, or the work budget runs out. */
MUST_CHECK bool check_module(const Module *module, const References *given, CheckReport *report,
                             Error *error);

/* As check_module, for these methods alone; or for null, all. */
MUST_CHECK bool check_module_in_part(const Module *module, const References *given,
                                     const Rows *methods, CheckReport *report, Error *error);

/* As check_module, but `clues` decide the target framework instead of the module. */
MUST_CHECK bool check_module_for_target(const Module *module, const References *given,
                                        const FrameworkClues *clues, CheckReport *report,
                                        Error *error);

/* As check_module, for a file, and adds source lines from its PDB. `memory` may be null. */
MUST_CHECK bool check_file(const MemoryFiles *memory, const char *path, const References *given,
                           CheckReport *report, Error *error);

/* Infers one method's stack types, and fails at the first misuse of the stack, branches, handlers
 * or prefixes. The JIT rejects such faults, whereas it may accept a wrong operand or reference. */
MUST_CHECK bool check_structure(Typing *typing, uint32_t method, Span body, Error *error);
