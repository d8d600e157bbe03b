/* The types on the evaluation stack, as ILAsm text. */
#pragma once

#include "analysis/typing/typing.h"
#include "syntax/speller.h"

enum {
    MOST_SLOTS_SHOWN = 32
};

/* One that does not resolve, or is damaged, is `?`. That is no failure of the speller's. */
void spell_stack_type(Speller *speller, Buffer *text, const StackType *type);

/* `[int32, string]`, with the top last. Of a very deep one, only the top is shown. */
void spell_stack(Speller *speller, Buffer *text, const StackSlot *stack);
