/* The types on the evaluation stack, as ILAsm text. */
#pragma once

#include "analysis/typing/typing.h"
#include "syntax/speller.h"

enum {
    MOST_SLOTS_SHOWN = 32
};

/* A type that is unresolved or damaged prints as `?`, without setting the speller's `failed`. */
void spell_stack_type(Speller *speller, Buffer *text, const StackType *type);

/* `[int32, string]`, with the top last. A deep stack shows only its top MOST_SLOTS_SHOWN slots. */
void spell_stack(Speller *speller, Buffer *text, const StackSlot *stack);
