/* Testing what a value is: patterns, `is`, `switch` and `as`. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/forks.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/operators.h"
#include "debug/expressions/parameters.h"
#include "debug/session/session_private.h"
#include "debug/values/catalog.h"

/* Only NaN differs from itself, and as a pattern it matches itself all the same. */
static bool is_nan(const Context *context, const Value *value)
{
    Value differs;
    Error ignored;
    return value->kind == VALUE_SCALAR &&
           operate_binary(context, OPERATOR_NOT_EQUAL, *value, *value, &differs, &ignored) &&
           differs.bits;
}

/* A constant of another type does not match, and is no error. A number converts to the type of a
 * variable, but not to that of what is in a box. */
static bool compares(const Context *context, Operator comparison, const Value *value,
                     const Value *constant)
{
    Value holds;
    Error ignored;
    bool is_boxed = !type_is_value(value_static_type(value)) || value_static_type(value)->parameter;
    if (value->kind != constant->kind || (is_boxed && !type_equal(value->type, constant->type)))
        return false;
    if (value->kind == VALUE_NULL)
        return true;
    Value actual = value_as_it_is(context->session, value);
    if (is_nan(context, constant))
        return is_nan(context, &actual);
    return operate_binary(context, comparison, actual, *constant, &holds, &ignored) && holds.bits;
}

/* Each of these adds its tests to those before it. What follows takes the value for the type that
 * it has just matched. */
static bool match(Evaluator *evaluator, const Node *pattern, Value *value, Tests *tests);

static void match_type(const Context *context, const Type *type, Value *value, Tests *tests)
{
    type = type_without_nullable(type);
    if (!context->only_types) {
        if (tests_pass(
                context, tests,
                value_scalar(ELEMENT_BOOLEAN, value_is_instance(context->session, value, type))))
            value->declared = type;
    } else if (type_equal(type_without_nullable(value_static_type(value)), type)) {
        tests_pass(context, tests, emit_is_present(context, value));
        *value = value_unwrapped(context, value);
    } else {
        const Type *from = value_static_type(value);
        const char *box =
            type_is_value(from) ? il_text(context, "box %s", il_type(context, from)) : "";
        Value instance = emit_value(context, type_primitive(ELEMENT_OBJECT), "%s\n%s\nisinst %s",
                                    il_load(context, value), box, il_type(context, type));
        tests_pass(context, tests, emit_is_present(context, &instance));
        *value = emit_value(context, type, "%s\nunbox.any %s", il_load(context, &instance),
                            il_type(context, type));
    }
}

static void match_present(const Context *context, Value *value, Tests *tests)
{
    if (tests_pass(context, tests, value_is_present(context, value)))
        *value = value_unwrapped(context, value);
}

static bool pass_if_not(const Context *context, Value truth, Tests *tests, Error *error)
{
    if (!operate_unary(context, OPERATOR_NOT, truth, &truth, error))
        return false;
    tests_pass(context, tests, truth);
    return true;
}

/* As `compares`, for compiled code. */
static bool emit_comparison(Evaluator *evaluator, const Node *pattern, Value *value,
                            const Value *constant, Tests *tests)
{
    const Context *context = evaluator->context;
    Value truth;
    if (constant->kind == VALUE_NULL)
        return pass_if_not(context, emit_is_present(context, value), tests, evaluator->error);
    if (type_is_value(value_static_type(value)))
        match_present(context, value, tests);
    else
        match_type(context, value_static_type(constant), value, tests);
    if (is_nan(context_real(context), constant)
            ? !operate_binary(context, OPERATOR_NOT_EQUAL, *value, *value, &truth, evaluator->error)
            : !operate_binary(context, pattern->operation, *value, *constant, &truth,
                              evaluator->error))
        return !context->emitter;
    tests_pass(context, tests, truth);
    return true;
}

static bool match_simple(Evaluator *evaluator, const Node *pattern, Value *value, Tests *tests)
{
    const Context *context = evaluator->context;
    Meaning operand;
    if (pattern->operation == OPERATOR_EQUAL && pattern->left->kind != NODE_LITERAL &&
        pattern->left->kind != NODE_CAST && meaning_as_type(evaluator, pattern->left, &operand) &&
        operand.kind == MEANS_TYPE) {
        match_type(context, operand.type, value, tests);
        return true;
    }
    if (!meaning_of(evaluator, pattern->left, &operand) ||
        !look_further(evaluator, pattern->left, false, &operand))
        return false;
    if (operand.kind == MEANS_TYPE) {
        match_type(context, operand.type, value, tests);
        return true;
    }
    if (operand.kind != MEANS_VALUE)
        return fail_unknown(evaluator, pattern->left, "type or constant");
    Value subject = *value;
    if (type_is_span(value_static_type(value)) &&
        !call_member_of(evaluator, node_of_value(evaluator, pattern, value), "ToString", NULL, 0,
                        &subject))
        return false;
    if (context->only_types)
        return emit_comparison(evaluator, pattern,
                               type_is_span(value_static_type(value)) ? &subject : value,
                               &operand.value, tests);
    bool holds = compares(context, pattern->operation, &subject, &operand.value);
    if (tests_pass(context, tests, value_scalar(ELEMENT_BOOLEAN, holds)) &&
        value->kind != VALUE_NULL)
        value->declared = type_equal(value->type, operand.value.type) ? NULL : value->declared;
    return true;
}

/* Whether the pattern matches, as a value. */
static bool test(Evaluator *evaluator, const Node *pattern, Value value, Value *truth)
{
    Tests tests = tests_begin(evaluator->context);
    if (!match(evaluator, pattern, &value, &tests))
        return false;
    *truth = tests_end(evaluator->context, &tests);
    return true;
}

static bool match_either(Evaluator *evaluator, const Node *pattern, const Value *value,
                         Tests *tests)
{
    const Context *context = evaluator->context;
    Value either = join_begin(context, type_primitive(ELEMENT_BOOLEAN)), truth;
    Fork fork;
    if (!test(evaluator, pattern->left, *value, &truth))
        return false;
    join_put(context, &either, truth);
    if (fork_if(context, &truth, false, &fork)) {
        if (!test(evaluator, pattern->right, *value, &truth))
            return false;
        join_put(context, &either, truth);
        fork_end(context, &fork);
    }
    tests_pass(context, tests, either);
    return true;
}

/* Evaluates the part only if all has matched so far. */
static bool match_part(Evaluator *evaluator, const Node *pattern, const Node *part, Tests *tests)
{
    Value value;
    return !tests_go_on(evaluator->context, tests) ||
           (operand_of(evaluator, part, &value) && match(evaluator, pattern, &value, tests));
}

static bool match_length(Evaluator *evaluator, Value length, Operator comparison, uint32_t count,
                         Tests *tests)
{
    if (!operate_binary(evaluator->context, comparison, length, value_scalar(ELEMENT_I4, count),
                        &length, evaluator->error))
        return false;
    tests_pass(evaluator->context, tests, length);
    return true;
}

static Node *node_of_number(Evaluator *evaluator, const Node *origin, uint32_t number,
                            bool is_from_end)
{
    Node *node = node_of_value(evaluator, origin, (Value[]){value_scalar(ELEMENT_I4, number)});
    if (!is_from_end)
        return node;
    node = node_make(evaluator, NODE_UNARY, origin, node);
    node->operation = OPERATOR_FROM_END;
    return node;
}

static bool match_item(Evaluator *evaluator, const Node *pattern, const Value *list,
                       const Node *index, Tests *tests)
{
    Node *item = node_make(evaluator, NODE_INDEX, pattern, node_of_value(evaluator, pattern, list));
    return match_part(evaluator, pattern, node_with_item(evaluator, item, index), tests);
}

static bool match_list(Evaluator *evaluator, const Node *pattern, const Value *list, Tests *tests)
{
    bool has_slice = false, is_after_slice = false;
    LIST_EACH (item, &pattern->list)
        has_slice |= item->kind == NODE_SLICE_PATTERN;
    uint32_t count = pattern->list.count, index = 0;
    Value length;
    if (!length_of(evaluator, pattern, list, &length) ||
        !match_length(evaluator, length, has_slice ? OPERATOR_AT_LEAST : OPERATOR_EQUAL,
                      count - has_slice, tests))
        return false;
    for (const Node *item = pattern->list.first; item; item = item->next, index++) {
        Node *place =
            node_of_number(evaluator, item, is_after_slice ? count - index : index, is_after_slice);
        bool is_slice = item->kind == NODE_SLICE_PATTERN;
        if (is_slice && is_after_slice)
            return FAIL(evaluator->error, "a list pattern may have only one '..'");
        if (is_slice) {
            place = node_make(evaluator, NODE_RANGE, item, place);
            place->right = node_of_number(evaluator, item, count - index - 1, true);
        }
        is_after_slice |= is_slice;
        if ((!is_slice || item->left) &&
            !match_item(evaluator, is_slice ? item->left : item, list, place, tests))
            return false;
    }
    return true;
}

/* An `object` is taken apart through ITuple. */
static bool match_any_tuple(Evaluator *evaluator, const Node *positions, Value tuple, Tests *tests)
{
    match_type(evaluator->context,
               type_core(evaluator->session, "System.Runtime.CompilerServices", "ITuple"), &tuple,
               tests);
    return !tests_go_on(evaluator->context, tests) ||
           match_list(evaluator, positions, &tuple, tests);
}

static bool match_positions(Evaluator *evaluator, const Node *positions, const Value *value,
                            Tests *tests)
{
    const Type *type = value_static_type(value);
    if (type->element == ELEMENT_OBJECT ||
        type_is(type, "System.Runtime.CompilerServices", "ITuple"))
        return match_any_tuple(evaluator, positions, *value, tests);
    const Value *part = deconstruct(evaluator, positions, value, positions->list.count);
    LIST_EACH (item, &positions->list)
        if (!part || !match_part(evaluator, item, node_of_value(evaluator, item, part++), tests))
            return false;
    return part;
}

static bool match_shape(Evaluator *evaluator, const Node *pattern, Value *value, Tests *tests)
{
    const Context *context = evaluator->context;
    const Type *type;
    if (!pattern->left)
        match_present(context, value, tests);
    else if (type_of(evaluator, pattern->left, &type))
        match_type(context, type, value, tests);
    else
        return false;
    if (!tests_go_on(context, tests) || !value_static_type(value))
        return true;
    if (pattern->kind == NODE_LIST_PATTERN)
        return match_list(evaluator, pattern, value, tests);
    if (pattern->right && !match_positions(evaluator, pattern->right, value, tests))
        return false;
    const Node *object = node_of_value(evaluator, pattern, value);
    for (const Node *item = pattern->third ? pattern->third->list.first : NULL; item;
         item = item->next)
        if (!(item->label.size ||
              FAIL(evaluator->error, "%.*s needs a property's name", SPAN_ARGS(item->text))) ||
            !match_part(evaluator, item, node_of_member(evaluator, object, item->label), tests))
            return false;
    return true;
}

static bool match(Evaluator *evaluator, const Node *pattern, Value *value, Tests *tests)
{
    const Context *context = evaluator->context;
    Value truth;
    if (pattern->kind != NODE_PATTERN) {
        if (pattern->kind != NODE_VAR_PATTERN && !match_shape(evaluator, pattern, value, tests))
            return false;
        if (pattern->name.size && tests_go_on(context, tests))
            declare_variable(evaluator, pattern->name, value);
        return true;
    }
    switch (pattern->operation) {
    case OPERATOR_NOT:
        return test(evaluator, pattern->left, *value, &truth) &&
               pass_if_not(context, truth, tests, evaluator->error);
    case OPERATOR_OR_ELSE:
        return match_either(evaluator, pattern, value, tests);
    case OPERATOR_AND_ALSO:
        return match(evaluator, pattern->left, value, tests) &&
               (!tests_go_on(context, tests) || match(evaluator, pattern->right, value, tests));
    default:
        return match_simple(evaluator, pattern, value, tests);
    }
}

/* Declares the pattern's variables with only their types, for the parts that will not be evaluated.
 */
static void sketch_pattern(const Evaluator *evaluator, const Node *pattern, const Value *value)
{
    Context context;
    Error ignored;
    Evaluator sketcher = evaluator_for_sketch(evaluator, &context);
    sketcher.error = &ignored;
    Value truth;
    if (tree_declares(pattern))
        test(&sketcher, pattern, value_sketched(value_static_type(value)), &truth);
}

bool meaning_of_is(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value value;
    if (!operand_of(evaluator, node->left, &value))
        return false;
    if (!evaluator->context->only_types)
        sketch_pattern(evaluator, node->right, &value);
    return test(evaluator, node->right, value, &meaning->value);
}

/* `switch` */

/* The best common type of the arms whose types can be told. */
static const Type *type_of_arms(const Evaluator *evaluator, const Node *node, const Value *subject)
{
    Context context;
    Error ignored;
    Evaluator sketcher = evaluator_for_sketch(evaluator, &context);
    sketcher.error = &ignored;
    Value *values = ARENA_NEW(&evaluator->session->arena, Value, node->list.count + 1), guard;
    uint32_t count = 0;
    bool has_null = false;
    LIST_EACH (arm, &node->list) {
        BoundName *outer = *evaluator->bindings;
        sketch_pattern(evaluator, arm->left, subject);
        if ((!arm->right || value_of(&sketcher, arm->right, &guard)) &&
            argument_of(&sketcher, arm->third, &values[count]))
            has_null |= values[count++].kind == VALUE_NULL;
        *evaluator->bindings = outer;
    }
    const Type *type = best_common_type(evaluator->session, values, count);
    type = has_null ? type_nullable(evaluator->session, type) : type;
    for (uint32_t i = 0; type && i < count; i++)
        if (!value_converts(evaluator->session, &values[i], type))
            return type_primitive(ELEMENT_OBJECT);
    return type;
}

static bool test_arm(Evaluator *evaluator, const Node *arm, Value subject, Value *truth)
{
    const Context *context = evaluator->context;
    Tests tests = tests_begin(context);
    if (!match(evaluator, arm->left, &subject, &tests))
        return false;
    if (arm->right && tests_go_on(context, &tests)) {
        if (!operand_of(evaluator, arm->right, truth) || !make_truth(evaluator, truth))
            return false;
        tests_pass(context, &tests, *truth);
    }
    *truth = tests_end(context, &tests);
    return true;
}

/* Goes on to `end` if the arm matches. With values, `is_done` tells that instead. */
static bool try_arm(Evaluator *evaluator, const Node *arm, const Value *subject, const char *end,
                    Value *result, bool *is_done)
{
    const Context *context = evaluator->context;
    const Type *type = result->declared;
    Value truth, value;
    Fork fork;
    if (!test_arm(evaluator, arm, *subject, &truth))
        return false;
    if (!fork_if(context, &truth, true, &fork))
        return true;
    if (!argument_of(evaluator, arm->third, &value) ||
        (type && !value_convert(context, &value, type, evaluator->error)))
        return false;
    join_put(context, result, value);
    emit(context, "br %s", end);
    fork_end(context, &fork);
    *is_done = !context->only_types;
    return true;
}

bool meaning_of_switch(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Context *context = evaluator->context;
    Value subject;
    if (!operand_of(evaluator, node->left, &subject))
        return false;
    const Type *type = type_of_arms(evaluator, node, &subject);
    meaning->value =
        join_begin(context, type || !context->only_types ? type : type_primitive(ELEMENT_OBJECT));
    const char *end = emit_label(context);
    BoundName *outer = *evaluator->bindings;
    bool is_done = false;
    for (const Node *arm = node->list.first; arm && !is_done; arm = arm->next) {
        if (!try_arm(evaluator, arm, &subject, end, &meaning->value, &is_done))
            return false;
        *evaluator->bindings = outer;
    }
    emit(context,
         "newobj instance void " IL_CORE
         "System.Runtime.CompilerServices.SwitchExpressionException::.ctor()\nthrow\n%s:",
         end);
    meaning->value.variable = NULL;
    meaning->value.setter = NULL;
    meaning->value.binding = NULL;
    meaning->is_copy = true;
    return is_done || context->only_types || FAIL(evaluator->error, "no arm of the switch matches");
}

bool meaning_of_as(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Context *context = evaluator->context;
    const Type *type;
    Value value;
    if (!type_of(evaluator, node->right, &type) || !operand_of(evaluator, node->left, &value))
        return false;
    meaning->value = context->only_types ? join_begin(context, type) : (Value){.kind = VALUE_NULL};
    Tests tests = tests_begin(context);
    match_type(context, type, &value, &tests);
    if (context->emitter && !value_convert(context, &value, type, evaluator->error))
        return false;
    if (tests_go_on(context, &tests))
        join_put(context, &meaning->value, value);
    tests_end(context, &tests);
    meaning->value.declared = type;
    meaning->value.variable = NULL;
    meaning->value.setter = NULL;
    meaning->value.binding = NULL;
    meaning->is_copy = true;
    return true;
}
