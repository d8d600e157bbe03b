/* The state that the check's passes share. Each pass looks at one method's inferred stack types. */
#pragma once

#include "analysis/check/check.h"
#include "analysis/typing/typing.h"
#include "syntax/speller.h"

typedef struct Checker {
    const Metadata *metadata;
    References *references;
    CheckReport *report;
    Typing typing; /* `typing.method` is zero once all methods are done. */
    Speller speller;
    const char *omission; /* Why the method cannot be checked in full; or null. */
    Map problems;         /* From the token of a broken reference, to what is wrong with it. */
    Effort suggesting;    /* A separate budget, so that running out loses only suggestions. */
    bool is_x86_only;
    Arena arena;
} Checker;

/* The work budget. Once it is spent the report is discarded, so a pass may stop anywhere. */
static inline Effort *checker_effort(const Checker *checker)
{
    return stack_types_effort(&checker->typing.types);
}

/* Adds a finding at an IL offset. The pointer is valid until the next finding is added. Returns
 * null if the budget is spent. */
Finding *checker_report(Checker *checker, FindingKind kind, uint32_t offset, const char *message);

#define REPORT_AT(checker, kind, offset, ...) \
    checker_report(checker, kind, offset, arena_format(&(checker)->arena, __VA_ARGS__))

/* The message starts with the instruction's mnemonic. */
#define REPORT(checker, kind, typed, format, ...)                         \
    REPORT_AT(checker, kind, (typed)->instruction.offset, "%.*s " format, \
              SPAN_ARGS((typed)->instruction.info->mnemonic), ##__VA_ARGS__)

SpelledStack checker_spell_stack(Checker *checker, const StackSlot *stack);

/* These last as long as the checker. */
const char *checker_spell_token(Checker *checker, Token token);
const char *checker_spell_type(Checker *checker, const StackType *type);

/* The prefix with this opcode that an instruction has; or null. */
const TypedInstruction *checker_prefix(const Checker *checker, const TypedInstruction *typed,
                                       Opcode prefix);

/* The passes. The first two require that all branches and clauses point at instructions. */
void check_regions(Checker *checker);
void check_instructions(Checker *checker);
void check_operands(Checker *checker);
void check_references(Checker *checker);

/* Runs after the last method, and reports the broken references that no method uses. */
void check_other_references(Checker *checker);
