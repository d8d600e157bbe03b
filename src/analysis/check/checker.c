#include "analysis/check/checker.h"

#include "analysis/typing/stack_text.h"
#include "syntax/defaults.h"
#include "syntax/literal.h"

/* Bounds the search for a prefix, since invalid IL can repeat prefixes without limit. */
enum {
    MOST_PREFIXES = 8
};

static const char *keep(Checker *checker, Arena *arena, Buffer *text)
{
    effort_spend(checker_effort(checker), EFFORT_OF_KEEPING * text->size);
    const char *kept = arena_string(arena, buffer_span(text));
    text->size = 0;
    return kept;
}

SpelledStack checker_spell_stack(Checker *checker, const StackSlot *stack)
{
    if (!effort_is_left(checker_effort(checker)))
        return (SpelledStack){0};
    Arena *arena = &checker->report->arena;
    CLEANUP(buffer_deinit) Buffer text = {0};
    uint32_t shown = MINIMUM(stack_depth(stack), MOST_SLOTS_SHOWN);
    const char **slots = ARENA_NEW(arena, const char *, shown);
    spell_stack(&checker->speller, &text, stack);
    SpelledStack spelled = {keep(checker, arena, &text), slots, shown};
    for (; shown && stack; stack = stack->below) {
        spell_stack_type(&checker->speller, &text, stack->type);
        slots[--shown] = keep(checker, arena, &text);
    }
    return spelled;
}

const char *checker_spell_token(Checker *checker, Token token)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    if (effort_is_left(checker_effort(checker)))
        spell_token(&checker->speller, &text, token);
    checker->speller.failed = false;
    return keep(checker, &checker->arena, &text);
}

const char *checker_spell_type(Checker *checker, const StackType *type)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    if (effort_is_left(checker_effort(checker)))
        spell_stack_type(&checker->speller, &text, type);
    return keep(checker, &checker->arena, &text);
}

static const char *method_name(Checker *checker)
{
    Token method = token_make(TABLE_METHOD, checker->typing.method);
    Token owner = metadata_method_owner(checker->metadata, method);
    CLEANUP(buffer_deinit) Buffer text = {0};
    if (owner != GLOBAL_TYPE)
        buffer_format(&text, "%s::", checker_spell_token(checker, owner));
    Span name = metadata_string(checker->metadata, METHOD_NAME, token_row(method));
    (is_constructor_name(name) ? buffer_add : spell_name)(&text, name);
    return keep(checker, &checker->report->arena, &text);
}

Finding *checker_report(Checker *checker, FindingKind kind, uint32_t offset, const char *message)
{
    CheckReport *report = checker->report;
    if (!effort_spend(checker_effort(checker),
                      EFFORT_OF_KEEPING * (sizeof(Finding) + strlen(message))))
        return NULL;
    Finding finding = {kind, arena_string(&report->arena, span_of(message)),
                       .method = checker->typing.method, .offset = offset};
    if (finding.method) {
        const TypedInstruction *typed = typing_at(&checker->typing, offset);
        finding.method_name = method_name(checker);
        if (typed && typed->is_reachable)
            finding.stack = checker_spell_stack(checker, typed->before);
    }
    VECTOR_PUSH(&report->findings, finding);
    return VECTOR_LAST(&report->findings);
}

const TypedInstruction *checker_prefix(const Checker *checker, const TypedInstruction *typed,
                                       Opcode prefix)
{
    for (int i = 0; i < MOST_PREFIXES && typed > checker->typing.code.items; i++) {
        if ((--typed)->instruction.info->flow != FLOW_PREFIX)
            break;
        if (typed->instruction.opcode == prefix)
            return typed;
    }
    return NULL;
}
