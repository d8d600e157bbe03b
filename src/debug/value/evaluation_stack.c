#include "debug/value/evaluation_stack.h"

#include "debug/rewriting.h"
#include "debug/value/locals.h"

static const StackSlot *stack_of(const Frame *frame)
{
    const TypedInstruction *typed = typing_at(&frame->rewrite->typing, frame->place.offset);
    const StackSlot *stack = typed ? typed->before : NULL;
    bool has_returned = !frame->number && frame->is_after_call;
    while (has_returned && typed && typed->instruction.info->flow == FLOW_PREFIX)
        typed++;
    for (uint32_t i = 0; has_returned && stack && i < typed->pops; i++)
        stack = stack->below;
    return stack;
}

static Child read_slot(Session *session, const Frame *frame, const Generics *generics,
                       const StackSlot *slot)
{
    Span signature = slot->type->signature;
    Cursor cursor = cursor_over(signature);
    const Type *type = type_from_signature(&session->arena, frame->place.module, &cursor, generics);
    ClrValue *variable = frame_local_as(session, frame, spill_local(&frame->rewrite->spill, slot),
                                        signature, generics);
    const char *name = arena_format(&session->arena, "$%u", slot->depth - 1);
    return (Child){name, name, .value = value_read(session, variable, type)};
}

bool frame_stack_slots(Session *session, const Frame *frame, Children *slots, Error *why_not)
{
    if (!frame->is_exact)
        return FAIL(why_not, "this frame keeps no evaluation stack: %s",
                    frame_why_inexact(session, frame));
    Generics generics = frame_generics(session, frame);
    const StackSlot *stack = stack_of(frame);
    size_t first = slots->count;
    while (slots->count < first + stack_depth(stack))
        VECTOR_PUSH(slots, (Child){0});
    for (; stack; stack = stack->below)
        slots->items[first + stack->depth - 1] = read_slot(session, frame, &generics, stack);
    return true;
}

void slot_spell(const Context *context, Buffer *text, const Child *slot, ValueDetail detail)
{
    buffer_char(text, '(');
    value_spell_type(text, &slot->value);
    buffer_text(text, ") ");
    child_spell(context, text, slot, (ValueStyle){.detail = detail});
}

ClrValue *frame_stack_top(Session *session, const Frame *frame, Span signature)
{
    const StackSlot *top = frame->is_exact ? stack_of(frame) : NULL;
    Generics generics = frame_generics(session, frame);
    return top ? frame_local_as(session, frame, spill_local(&frame->rewrite->spill, top), signature,
                                &generics)
               : NULL;
}
