#include "debug/expressions/evaluate.h"

#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/number.h"
#include "debug/expressions/operators.h"
#include "debug/values/access.h"

bool value_of(Evaluator *evaluator, const Node *node, Value *value)
{
    Meaning meaning;
    if (!meaning_of(evaluator, node, &meaning))
        return false;
    *value = meaning.kind == MEANS_SKIPPED ? (Value){.kind = VALUE_NULL} : meaning.value;
    if (meaning.kind == MEANS_NAMESPACE)
        return fail_unknown(evaluator, node, "variable");
    return meaning.kind != MEANS_TYPE ||
           FAIL(evaluator->error, "%.*s is a type, not a value", SPAN_ARGS(node->text));
}

bool operand_of(Evaluator *evaluator, const Node *node, Value *value)
{
    return value_of(evaluator, node, value) &&
           (value->kind == VALUE_NULL || check_owner(evaluator, node, &(Meaning){.value = *value}));
}

bool type_of(Evaluator *evaluator, const Node *node, const Type **type)
{
    Meaning meaning;
    if (!meaning_as_type(evaluator, node, &meaning))
        return false;
    *type = meaning.type;
    return meaning.kind == MEANS_TYPE ||
           FAIL(evaluator->error, "there is no type named %.*s here", SPAN_ARGS(node->text));
}

static bool truth_of(Evaluator *evaluator, const Node *node, bool *holds)
{
    Value value;
    if (!operand_of(evaluator, node, &value) ||
        !value_convert(evaluator->context, &value, type_primitive(ELEMENT_BOOLEAN),
                       evaluator->error))
        return false;
    *holds = value.bits;
    return true;
}

static bool meaning_of_literal(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    (void)evaluator;
    meaning->value = node->literal;
    return true;
}

static bool meaning_of_guard(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    if (!value_of(evaluator, node->left, &meaning->value))
        return false;
    if (meaning->value.kind == VALUE_NULL)
        meaning->kind = MEANS_SKIPPED;
    if (type_nullable_of(meaning->value.declared))
        meaning->value.declared = NULL;
    return true;
}

static bool meaning_of_group(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    return value_of(evaluator, node->left, &meaning->value);
}

static bool check_overflow(Evaluator *evaluator, bool overflows)
{
    return !evaluator->is_checked || !overflows || FAIL(evaluator->error, "the result overflows");
}

bool apply_operator(Evaluator *evaluator, Operator operation, const Value *left, const Value *right,
                    Value *result)
{
    return operate_binary(evaluator->context, operation, *left, *right, result, evaluator->error) &&
           check_overflow(evaluator, number_has_wrapped(operation, left, right, result));
}

bool apply_cast(Evaluator *evaluator, Value *value, const Type *type)
{
    Value original = *value;
    return value_cast(evaluator->context, value, type, evaluator->error) &&
           check_overflow(evaluator, !number_fits(&original, value->element));
}

static bool meaning_of_checked(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Evaluator inner = *evaluator;
    inner.is_checked = node->kind == NODE_CHECKED;
    return value_of(&inner, node->left, &meaning->value);
}

static bool meaning_of_unary(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value operand, zero = value_scalar(ELEMENT_I4, 0);
    if (node->operation == OPERATOR_FROM_END)
        return meaning_of_range(evaluator, node, meaning);
    return operand_of(evaluator, node->left, &operand) &&
           operate_unary(evaluator->context, node->operation, operand, &meaning->value,
                         evaluator->error) &&
           (node->operation != OPERATOR_NEGATE ||
            check_overflow(evaluator, number_has_wrapped(OPERATOR_SUBTRACT, &zero, &operand,
                                                         &meaning->value)));
}

/* The type of the branch that is not taken counts too, where it can be had without a call. */
static bool widen_to_match(Evaluator *evaluator, const Node *other_branch, Value *value)
{
    Context quiet = context_limited(evaluator->context, CALLS_NONE);
    Error ignored;
    Evaluator probe = {&quiet, evaluator->session, evaluator->scope, .error = &ignored};
    Value other;
    if (!value_is_number(value) || !value_of(&probe, other_branch, &other) ||
        !value_is_number(&other) || element_widens(other.element, value->element) ||
        !number_widens(value, other.element))
        return true;
    return number_convert(value, other.element, value, evaluator->error);
}

bool apply_binary(Evaluator *evaluator, const Node *node, Value left, Value *result)
{
    Value right;
    if (node->operation != OPERATOR_COALESCE)
        return operand_of(evaluator, node->right, &right) &&
               apply_operator(evaluator, node->operation, &left, &right, result);
    if (left.kind == VALUE_NULL)
        return value_of(evaluator, node->right, result);
    *result = left;
    result->declared = NULL;
    return widen_to_match(evaluator, node->right, result);
}

static bool meaning_of_binary(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value left;
    bool holds;
    if (node->operation != OPERATOR_AND_ALSO && node->operation != OPERATOR_OR_ELSE)
        return operand_of(evaluator, node->left, &left) &&
               apply_binary(evaluator, node, left, &meaning->value);
    if (!truth_of(evaluator, node->left, &holds) ||
        (holds == (node->operation == OPERATOR_AND_ALSO) &&
         !truth_of(evaluator, node->right, &holds)))
        return false;
    meaning->value = value_scalar(ELEMENT_BOOLEAN, holds);
    return true;
}

static bool meaning_of_conditional(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    bool holds;
    if (!truth_of(evaluator, node->left, &holds) ||
        !value_of(evaluator, holds ? node->right : node->third, &meaning->value) ||
        !widen_to_match(evaluator, holds ? node->third : node->right, &meaning->value))
        return false;
    meaning->value.is_constant = false;
    return true;
}

static bool meaning_of_cast(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *type;
    return type_of(evaluator, node->right, &type) &&
           operand_of(evaluator, node->left, &meaning->value) &&
           apply_cast(evaluator, &meaning->value, type);
}

static bool meaning_of_typeof(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *type;
    return type_of(evaluator, node->left, &type) &&
           (node->kind == NODE_TYPEOF ? value_of_type : value_default)(
               evaluator->context, type, &meaning->value, evaluator->error);
}

static bool meaning_of_sizeof(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *type;
    if (!type_of(evaluator, node->left, &type))
        return false;
    ElementType of_enum = type_enum_element(evaluator->session, type);
    ElementType element = of_enum ? of_enum : type->element;
    uint32_t size = element == ELEMENT_DECIMAL                     ? DECIMAL_SIZE
                    : element == ELEMENT_I || element == ELEMENT_U ? sizeof(void *)
                                                                   : element_size(element);
    meaning->value = value_scalar(ELEMENT_I4, size);
    meaning->value.is_constant = true;
    return size || FAIL(evaluator->error, "sizeof is not supported beyond primitives and enums");
}

static bool meaning_of_derived_type(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Session *session = evaluator->session;
    TypeList inner = type_list_create(&session->arena, 1);
    if (!type_of(evaluator, node->left, inner.items))
        return false;
    *meaning = (Meaning){MEANS_TYPE, .type = inner.items[0]};
    if (node->kind == NODE_ARRAY_TYPE)
        meaning->type =
            type_around(&session->arena, node->rank > 1 ? ELEMENT_ARRAY : ELEMENT_VECTOR,
                        meaning->type, node->rank);
    else if (type_is_value(meaning->type))
        meaning->type =
            scope_find_type_in(evaluator->scope, SPAN("System"), SPAN("Nullable"), inner);
    return meaning->type || FAIL(evaluator->error, "the core library is not loaded");
}

bool meaning_of(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    static bool (*const handlers[NODE_KIND_COUNT])(Evaluator *, const Node *, Meaning *) = {
        [NODE_LITERAL] = meaning_of_literal,
        [NODE_NAME] = meaning_of_name,
        [NODE_MEMBER] = meaning_of_member,
        [NODE_CALL] = meaning_of_call,
        [NODE_INDEX] = meaning_of_index,
        [NODE_GUARD] = meaning_of_guard,
        [NODE_TUPLE] = meaning_of_tuple,
        [NODE_TEXT] = meaning_of_text,
        [NODE_HOLE] = meaning_of_hole,
        [NODE_GROUP] = meaning_of_group,
        [NODE_UNARY] = meaning_of_unary,
        [NODE_BINARY] = meaning_of_binary,
        [NODE_EQUALITY] = meaning_of_equality,
        [NODE_CONDITIONAL] = meaning_of_conditional,
        [NODE_ASSIGN] = meaning_of_assign,
        [NODE_PREFIX] = meaning_of_step,
        [NODE_POSTFIX] = meaning_of_step,
        [NODE_RANGE] = meaning_of_range,
        [NODE_CAST] = meaning_of_cast,
        [NODE_IS] = meaning_of_is,
        [NODE_AS] = meaning_of_as,
        [NODE_TYPEOF] = meaning_of_typeof,
        [NODE_DEFAULT] = meaning_of_typeof,
        [NODE_SIZEOF] = meaning_of_sizeof,
        [NODE_CHECKED] = meaning_of_checked,
        [NODE_UNCHECKED] = meaning_of_checked,
        [NODE_NEW] = meaning_of_new,
        [NODE_NEW_ARRAY] = meaning_of_new_array,
        [NODE_ARRAY_TYPE] = meaning_of_derived_type,
        [NODE_NULLABLE_TYPE] = meaning_of_derived_type,
        [NODE_TUPLE_TYPE] = meaning_of_tuple_type,
    };
    *meaning = (Meaning){0};
    return handlers[node->kind](evaluator, node, meaning);
}

static const Node *parse_in(const Scope *scope, Span text, bool is_assignment, Error *error)
{
    Grammar grammar = {language_compares_with_equals(scope->language), is_assignment,
                       scope->context->never_assigns};
    return expression_parse(scope->context->session, text, grammar, error);
}

/* IL and F# allow variables whose names no expression could hold. */
bool evaluate(const Context *context, Span text, Value *value, Error *error)
{
    CLEANUP(scope_deinit) Scope scope = {0};
    scope_init(&scope, context);
    const Variable *variable = variables_find(&scope.variables, span_trim(text));
    if (variable) {
        *value = variable_value(context->session, variable);
        return true;
    }
    const Node *tree = parse_in(&scope, text, false, error);
    Evaluator evaluator = {context, context->session, &scope, .error = error};
    return tree && value_of(&evaluator, tree, value);
}

bool evaluate_assignment(const Context *context, Span text, Error *error)
{
    CLEANUP(scope_deinit) Scope scope = {0};
    scope_init(&scope, context);
    const Node *tree = parse_in(&scope, text, true, error);
    Evaluator evaluator = {context, context->session, &scope, .error = error};
    Value value;
    return tree && value_of(&evaluator, tree, &value);
}

bool evaluate_into(const Context *context, const Value *target, Span text, Value *value,
                   Error *error)
{
    CLEANUP(scope_deinit) Scope scope = {0};
    scope_init(&scope, context);
    const Node *tree = parse_in(&scope, text, false, error);
    Evaluator evaluator = {context, context->session, &scope, .error = error};
    return tree && value_as_displayed(&evaluator, tree, value_static_type(target), value) &&
           apply_assignment(&evaluator, target, value, false);
}

const char *expression_as_operand(Session *session, Span text)
{
    Error ignored;
    const Node *tree = expression_parse(session, text, (Grammar){0}, &ignored);
    bool binds_tightly = tree && tree->kind <= NODE_GROUP;
    return arena_format(&session->arena, binds_tightly ? "%.*s" : "(%.*s)",
                        SPAN_ARGS(span_trim(text)));
}
