/* The evaluation stack of a frame that runs rewritten code. */
#pragma once

#include "debug/values/children.h"

/* Both append the slots from the bottom up, named $0, $1 and so on. A caller's frame still has the
 * arguments that it passed. frame_stack_slots fails, and says why, if there is no stack to show. */
void frame_list_slots(Session *session, const Frame *frame, Children *slots);
MUST_CHECK bool frame_stack_slots(Session *session, const Frame *frame, Children *slots,
                                  Error *why_not);

/* Append `ref int`, and `(ref int) 6`. */
void slot_spell_type(Buffer *text, const Child *slot);
void slot_spell(const Context *context, Buffer *text, const Child *slot, ValueDetail detail);

/* Reads the top slot as the type in `signature`, for types that the evaluation stack widens, such
 * as bool or an enum. */
TargetValue *frame_stack_top(Session *session, const Frame *frame, Span signature);
