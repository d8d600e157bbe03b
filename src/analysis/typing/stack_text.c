#include "analysis/typing/stack_text.h"

void spell_stack_type(Speller *speller, Buffer *text, const StackType *type)
{
    bool had_failed = speller->failed;
    Cursor signature = cursor_over(type->signature);
    if (type->kind == STACK_NULL)
        buffer_text(text, "null");
    else if (type->handle_name)
        buffer_format(text, "valuetype System.%s", type->handle_name);
    else if (type->signature.size)
        spell_type(speller, text, &signature);
    else
        buffer_char(text, '?');
    speller->failed = had_failed;
}

static void spell_slots(Speller *speller, Buffer *text, const StackSlot *top, unsigned count)
{
    if (top->below && count == 1)
        buffer_format(text, "%u more", top->below->depth);
    else if (top->below)
        spell_slots(speller, text, top->below, count - 1);
    if (top->below)
        buffer_text(text, ", ");
    spell_stack_type(speller, text, top->type);
}

void spell_stack(Speller *speller, Buffer *text, const StackSlot *stack)
{
    buffer_char(text, '[');
    if (stack)
        spell_slots(speller, text, stack, MOST_SLOTS_SHOWN);
    buffer_char(text, ']');
}
