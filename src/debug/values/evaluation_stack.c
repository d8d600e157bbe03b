#include "debug/values/evaluation_stack.h"

#include "debug/rewriting/rewriting.h"
#include "debug/session/session_private.h"
#include "debug/values/locals.h"

static const StackSlot *stack_of(const Frame *frame)
{
    const TypedInstruction *typed =
        frame->is_exact ? typing_at(&frame->rewrite->typing, frame->place.offset) : NULL;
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
    const Type *type = frame_type(session, frame, signature, generics);
    TargetValue *variable = frame_local_as(
        session, frame, spill_local(&frame->rewrite->spill, slot), signature, generics);
    const char *name = arena_format(&session->arena, "$%u", slot->depth - 1);
    return (Child){name, name, .value = value_read(session, variable, type),
                   .is_address = slot->type->kind == STACK_BY_REF};
}

void frame_list_slots(Session *session, const Frame *frame, Children *slots)
{
    Generics generics = frame_generics(session, frame);
    const StackSlot *stack = stack_of(frame);
    size_t first = slots->count;
    while (slots->count < first + stack_depth(stack))
        VECTOR_PUSH(slots, (Child){0});
    for (; stack; stack = stack->below)
        slots->items[first + stack->depth - 1] = read_slot(session, frame, &generics, stack);
}

bool frame_stack_slots(Session *session, const Frame *frame, Children *slots, Error *why_not)
{
    frame_list_slots(session, frame, slots);
    return frame->is_exact || FAIL(why_not, "this frame keeps no evaluation stack: %s",
                                   frame_why_inexact(session, frame));
}

void slot_spell_type(Buffer *text, const Child *slot)
{
    buffer_text(text, slot->is_address ? "ref " : "");
    value_spell_type(text, &slot->value);
}

void slot_spell(const Context *context, Buffer *text, const Child *slot, ValueDetail detail)
{
    buffer_char(text, '(');
    slot_spell_type(text, slot);
    buffer_text(text, ") ");
    child_spell(context, text, slot, (ValueStyle){.detail = detail});
}

TargetValue *frame_stack_top(Session *session, const Frame *frame, Span signature)
{
    const StackSlot *top = stack_of(frame);
    Generics generics = frame_generics(session, frame);
    return top ? frame_local_as(session, frame, spill_local(&frame->rewrite->spill, top), signature,
                                &generics)
               : NULL;
}
