/* The expressions that leave a part unevaluated: `&&`, `||`, `?:`, `??` and `?.`. That part still
 * counts towards the type of the whole, so it is sketched: only its type is worked out. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/forks.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/operator_choice.h"
#include "debug/expressions/operators.h"

static bool sketch_of(const Evaluator *evaluator, const Node *node, Value *value)
{
    Context context;
    Evaluator sketcher = evaluator_for_sketch(evaluator, &context);
    sketcher.open = node;
    return value_of(&sketcher, node, value);
}

/* Truth. */

/* Calls the type's `operator true` or `operator false`. */
static bool ask_truth(Evaluator *evaluator, Value *value, bool wanted)
{
    CLEANUP(vector_deinit) Members methods = {0};
    members_all(evaluator->session, value_static_type(value), MEMBER_METHOD,
                wanted ? SPAN("op_True") : SPAN("op_False"), &methods);
    Value operand = *value;
    return methods.count ? call_best(evaluator, methods.items->name, &methods, NULL,
                                     &(Arguments){&operand, .count = 1}, value)
                         : value_convert(evaluator->context, value, type_primitive(ELEMENT_BOOLEAN),
                                         evaluator->error);
}

bool make_truth(Evaluator *evaluator, Value *value)
{
    const Type *boolean = type_primitive(ELEMENT_BOOLEAN);
    return value_converts(evaluator->session, value, boolean)
               ? value_convert(evaluator->context, value, boolean, evaluator->error)
               : ask_truth(evaluator, value, true);
}

/* Whether `&&` or `||` stands for a type's own `&` or `|`. */
static bool is_defined(Evaluator *evaluator, Operator bitwise, const Value *left, const Node *right,
                       Operation *chosen)
{
    Value operands[] = {*left, {0}};
    return sketch_of(evaluator, right, &operands[1]) &&
           operator_choose(evaluator->session, bitwise, operands, chosen) == FIT_ONE &&
           chosen->method.member.row;
}

static bool join_as_defined(Evaluator *evaluator, const Node *node, Operator bitwise,
                            const Operation *chosen, Value *value)
{
    if (!value_convert(evaluator->context, value, chosen->operands[0], evaluator->error))
        return false;
    Value decides = *value, right;
    return ask_truth(evaluator, &decides, bitwise == OPERATOR_OR) &&
           (decides.bits ||
            (operand_of(evaluator, node->right, &right) &&
             operate_binary(evaluator->context, bitwise, *value, right, value, evaluator->error)));
}

/* A part that is left out still declares its variables. */
static bool join_truths(Evaluator *evaluator, const Node *node, Value *truth)
{
    const Context *context = evaluator->context;
    const Type *boolean = type_primitive(ELEMENT_BOOLEAN);
    Value result = join_begin(context, boolean), right;
    Fork fork;
    join_put(context, &result, *truth);
    if (fork_if(context, truth, node->operation == OPERATOR_AND_ALSO, &fork)) {
        if (!operand_of(evaluator, node->right, &right) ||
            !value_convert(context, &right, boolean, evaluator->error))
            return false;
        join_put(context, &result, right);
        fork_end(context, &fork);
    } else if (tree_declares(node->right)) {
        sketch_of(evaluator, node->right, &right);
    }
    *truth = context->only_types ? result : value_scalar(ELEMENT_BOOLEAN, result.bits);
    return true;
}

bool meaning_of_logical(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Operator bitwise = node->operation == OPERATOR_AND_ALSO ? OPERATOR_AND : OPERATOR_OR;
    const Type *boolean = type_primitive(ELEMENT_BOOLEAN);
    Value *value = &meaning->value;
    Operation chosen;
    if (!operand_of(evaluator, node->left, value))
        return false;
    if (!type_equal(value_static_type(value), boolean) && !evaluator->context->emitter &&
        is_defined(evaluator, bitwise, value, node->right, &chosen))
        return join_as_defined(evaluator, node, bitwise, &chosen, value);
    return value_convert(evaluator->context, value, boolean, evaluator->error) &&
           join_truths(evaluator, node, value);
}

/* Choices between two values. */

/* Finds the type of the branch not taken. That may fail, as when the branch uses a member that the
 * declared type lacks. The taken branch then stands alone, unless a conversion could change its
 * value. */
static bool sketch_other(Evaluator *evaluator, const Node *node, const Value *taken, Value *other)
{
    if (sketch_of(evaluator, node, other))
        return true;
    *other = *taken;
    return !type_is_value(taken->type) || value_is(taken, ELEMENT_BOOLEAN);
}

/* Null where neither converts to the other's type, and so the surroundings decide. */
static const Type *common_type(Session *session, const Value *a, const Value *b)
{
    const Type *first = value_static_type(a), *second = value_static_type(b);
    bool first_does = first && value_converts(session, b, first);
    bool second_does = second && value_converts(session, a, second);
    if (first_does && second_does)
        return value_converts(session, &(Value){.declared = second}, first) ? first : second;
    return first_does ? first : second_does ? second : NULL;
}

static bool finish_choice(Evaluator *evaluator, const Type *type, Meaning *meaning)
{
    Value *value = &meaning->value;
    meaning->is_copy = true;
    value->variable = NULL;
    value->setter = NULL;
    value->binding = NULL;
    return !type || (!value->kind && !value->pending && !evaluator->context->only_types) ||
           value_convert(evaluator->context, value, type, evaluator->error);
}

/* As value_of, but the value may stay pending. */
static bool branch_of(Evaluator *evaluator, const Node *node, Value *value)
{
    Evaluator open = *evaluator;
    open.open = node;
    return value_of(&open, node, value);
}

static bool emit_branch(Evaluator *evaluator, const Value *truth, bool wanted, const Node *node,
                        Value *result)
{
    const Context *context = evaluator->context;
    Value value;
    Fork fork;
    fork_if(context, truth, wanted, &fork);
    if (!argument_of(evaluator, node, &value) ||
        !value_convert(context, &value, result->declared, evaluator->error))
        return false;
    join_put(context, result, value);
    fork_end(context, &fork);
    return true;
}

/* Where the surroundings would decide the type, a null makes it nullable, and else it is `object`.
 */
static const Type *type_of_choice(Session *session, const Type *common, const Value *a,
                                  const Value *b)
{
    const Type *first = value_static_type(a), *second = value_static_type(b);
    return common              ? common
           : !first != !second ? type_nullable(session, first ? first : second)
                               : type_primitive(ELEMENT_OBJECT);
}

static bool emit_conditional(Evaluator *evaluator, const Node *node, const Value *truth,
                             Value *result)
{
    Session *session = evaluator->session;
    Value first, second;
    if (!sketch_of(evaluator, node->right, &first) || !sketch_of(evaluator, node->third, &second))
        return false;
    *result =
        join_begin(evaluator->context,
                   type_of_choice(session, common_type(session, &first, &second), &first, &second));
    return emit_branch(evaluator, truth, true, node->right, result) &&
           emit_branch(evaluator, truth, false, node->third, result);
}

bool meaning_of_conditional(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value condition, other, *value = &meaning->value;
    if (!operand_of(evaluator, node->left, &condition) || !make_truth(evaluator, &condition))
        return false;
    if (evaluator->context->emitter)
        return emit_conditional(evaluator, node, &condition, value);
    if (!branch_of(evaluator, condition.bits ? node->right : node->third, value) ||
        !sketch_other(evaluator, condition.bits ? node->third : node->right, value, &other) ||
        !finish_choice(evaluator, common_type(evaluator->session, value, &other), meaning))
        return false;
    value->is_constant &=
        value->kind == VALUE_STRING || (condition.is_constant && other.is_constant);
    return true;
}

static const Type *coalesced_type(Session *session, const Value *left, const Value *right)
{
    const Type *whole = value_static_type(left), *opened = type_without_nullable(whole);
    if (whole && value_converts(session, right, opened))
        return opened;
    if (whole && value_converts(session, right, whole))
        return whole;
    const Type *other = value_static_type(right);
    return other && value_converts(session, &(Value){.declared = opened}, other) ? other : NULL;
}

static bool emit_coalesce(Evaluator *evaluator, const Node *node, const Value *left, Value *result)
{
    const Context *context = evaluator->context;
    Value right, present = emit_is_present(context, left);
    if (!sketch_of(evaluator, node->right, &right))
        return false;
    const Type *type = coalesced_type(evaluator->session, left, &right);
    *result = join_begin(context, type ? type : type_primitive(ELEMENT_OBJECT));
    Node *opened = node_of_value(evaluator, node->left, left);
    if (type_nullable_of(left->declared))
        opened = node_of_member(evaluator, opened, SPAN("Value"));
    return emit_branch(evaluator, &present, true, opened, result) &&
           emit_branch(evaluator, &present, false, node->right, result);
}

bool meaning_of_coalesce(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value left, right;
    if (!operand_of(evaluator, node->left, &left))
        return false;
    if (evaluator->context->emitter)
        return emit_coalesce(evaluator, node, &left, &meaning->value);
    if (!(left.kind == VALUE_NULL ? branch_of(evaluator, node->right, &right)
                                  : sketch_other(evaluator, node->right, &left, &right)))
        return false;
    const Type *type = coalesced_type(evaluator->session, &left, &right);
    left.declared = type_without_nullable(left.declared);
    meaning->value = left.kind == VALUE_NULL ? right : left;
    meaning->value.is_constant &= meaning->value.kind == VALUE_STRING;
    return finish_choice(evaluator, type, meaning);
}

/* `?.` and `?[`. */

bool meaning_of_guard(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    if (!meaning_of(evaluator, node->left, meaning))
        return false;
    if (meaning->kind != MEANS_VALUE)
        return meaning->kind == MEANS_SKIPPED || value_of(evaluator, node->left, &meaning->value);
    if (meaning->value.kind == VALUE_NULL && !evaluator->context->only_types)
        meaning->kind = MEANS_SKIPPED;
    meaning->is_copy |= type_nullable_of(meaning->value.declared) != NULL;
    const Context *context = evaluator->context;
    if (context->emitter && !evaluator->skip_label)
        return FAIL(evaluator->error, "'?.' cannot stand here");
    if (context->emitter)
        emit(context, "%s\nbrfalse %s",
             il_load(context, (Value[]){emit_is_present(context, &meaning->value)}),
             evaluator->skip_label);
    meaning->value = value_unwrapped(context, &meaning->value);
    return true;
}

static bool emit_chain(Evaluator *evaluator, const Node *node, Value *value)
{
    const Context *context = evaluator->context;
    Evaluator guarded = *evaluator;
    guarded.skip_label = emit_label(context);
    if (!value_of(&guarded, node->left, value))
        return false;
    const Type *type = type_nullable(evaluator->session, value_static_type(value));
    if (type->element == ELEMENT_VOID) {
        emit(context, "%s:", guarded.skip_label);
        return true;
    }
    if (!value_convert(context, value, type, evaluator->error))
        return false;
    const char *end = emit_label(context);
    Value result = emit_value(context, type, "%s", il_load(context, value));
    emit(context, "br %s\n%s:\n%s\ninitobj %s\n%s:", end, guarded.skip_label,
         il_address(context, &result), il_type(context, type), end);
    *value = result;
    return true;
}

bool meaning_of_chain(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value sketch;
    if (evaluator->context->emitter)
        return emit_chain(evaluator, node, &meaning->value);
    if (!meaning_of(evaluator, node->left, meaning))
        return false;
    if (meaning->kind == MEANS_SKIPPED)
        *meaning =
            (Meaning){.value = {VALUE_NULL, .declared = sketch_of(evaluator, node->left, &sketch)
                                                            ? value_static_type(&sketch)
                                                            : NULL}};
    Value *value = &meaning->value;
    value->declared = type_nullable(evaluator->session, value_static_type(value));
    value->variable = NULL;
    value->setter = NULL;
    return true;
}
