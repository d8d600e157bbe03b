/* Taking a tuple or an object apart, for a positional pattern or an assignment. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/tuples.h"
#include "debug/session/session_private.h"

/* Calls `whole.Deconstruct(out var a, …)`. The variables do not outlast the evaluation. */
static bool call_deconstruct(Evaluator *evaluator, const Node *whole, Value *parts, uint32_t count)
{
    Context context = *evaluator->context;
    context.never_assigns = true;
    BoundName *outer = *evaluator->bindings;
    Evaluator caller = *evaluator;
    caller.context = &context;
    Node *call = node_make(evaluator, NODE_CALL, whole,
                           node_of_member(evaluator, whole, SPAN("Deconstruct")));
    for (uint32_t i = 0; i < count; i++)
        node_with_item(evaluator, call,
                       &(Node){NODE_DECLARATION, SPAN("out var"),
                               span_of(il_text(&context, "<%u>", i)), .passing = PASSING_REF});
    bool is_sound = value_of(&caller, call, parts);
    LIST_EACH (part, &call->list)
        is_sound = is_sound &&
                   value_of(&caller, &(Node){NODE_NAME, whole->text, .name = part->name}, parts++);
    *evaluator->bindings = outer;
    return is_sound;
}

const Value *deconstruct(Evaluator *evaluator, const Node *origin, const Value *whole,
                         uint32_t count)
{
    Value *parts = ARENA_NEW(&evaluator->session->arena, Value, count + 1);
    uint32_t size = type_tuple_size(value_static_type(whole));
    if (!size)
        return call_deconstruct(evaluator, node_of_value(evaluator, origin, whole), parts, count)
                   ? parts
                   : NULL;
    if (size != count) {
        error_format(evaluator->error, "the tuple has %u elements, not %u", size, count);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++)
        parts[i] = tuple_element(evaluator->context, whole, i);
    return parts;
}

static bool assign_part(Evaluator *evaluator, const Node *node, Value part)
{
    Meaning target;
    if (node->kind == NODE_TUPLE)
        return assign_parts(evaluator, node, &part);
    if (node->kind == NODE_DECLARATION)
        return declare_from(evaluator, node, &part);
    return target_of(evaluator, node, false, &target) &&
           apply_assignment(evaluator, &target.value, &part, false);
}

bool assign_parts(Evaluator *evaluator, const Node *targets, const Value *whole)
{
    const Value *part = deconstruct(evaluator, targets, whole, targets->list.count);
    LIST_EACH (target, &targets->list)
        if (!part || !assign_part(evaluator, target, *part++))
            return false;
    return part;
}
