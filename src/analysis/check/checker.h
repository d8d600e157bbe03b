/* What the passes of a check share. Each looks at the typing of one method. */
#pragma once

#include "analysis/check/check.h"
#include "analysis/typing/typing.h"
#include "syntax/speller.h"

typedef struct Checker {
    const Metadata *metadata;
    References *references;
    CheckReport *report;
    Typing typing; /* Its method is zero once all are done. */
    Speller speller;
    const char *omission; /* Why the method cannot be checked in full; or null. */
    Map problems;         /* From the token of a broken reference, to what is wrong with it. */
    Effort suggesting;    /* Apart from the rest, as it costs only the suggestions. */
    bool is_x86_only;
    Arena arena;
} Checker;

/* Once that is spent, what the passes report is thrown away, so they may stop anywhere. */
static inline Effort *checker_effort(const Checker *checker)
{
    return stack_types_effort(&checker->typing.types);
}

/* Adds a finding at an offset of the method. It moves at the next one. Null if no effort is left.
 */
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

/* The passes. The first two need the branches and the clauses to lead to instructions. */
void check_regions(Checker *checker);
void check_instructions(Checker *checker);
void check_operands(Checker *checker);
void check_references(Checker *checker);

/* After the last method: the broken references that none of them has met. */
void check_other_references(Checker *checker);
