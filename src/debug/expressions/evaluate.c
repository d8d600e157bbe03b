#include "debug/expressions/evaluate.h"

#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/operators.h"
#include "debug/session/session_private.h"
#include "debug/values/access.h"

static bool require_value(Evaluator *evaluator, const Node *node, const Meaning *meaning)
{
    if (meaning->kind == MEANS_NAMESPACE)
        return fail_unknown(evaluator, node, "variable");
    return meaning->kind != MEANS_TYPE ||
           FAIL(evaluator->error, "%.*s is a type, not a value", SPAN_ARGS(node->text));
}

bool value_of(Evaluator *evaluator, const Node *node, Value *value)
{
    Meaning meaning;
    if (!meaning_of(evaluator, node, &meaning))
        return false;
    *value = meaning.kind == MEANS_SKIPPED ? (Value){.kind = VALUE_NULL} : meaning.value;
    return require_value(evaluator, node, &meaning);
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

static bool meaning_of_literal(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    (void)evaluator;
    meaning->value = node->literal;
    return true;
}

static bool meaning_of_group(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    return meaning_of(evaluator, node->left, meaning) &&
           require_value(evaluator, node->left, meaning);
}

static bool meaning_of_checked(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Context context = *evaluator->context;
    context.is_checked = node->kind == NODE_CHECKED;
    Evaluator inner = *evaluator;
    inner.context = &context;
    return meaning_of_group(&inner, node, meaning);
}

/* The least int and the least long can be written only as a larger number, negated. */
static bool is_least_integer(const Node *node, Value *value)
{
    const Value *number = &node->left->literal;
    if (node->operation != OPERATOR_NEGATE || node->left->kind != NODE_LITERAL ||
        span_find(node->text, 'u') < node->text.size ||
        span_find(node->text, 'U') < node->text.size)
        return false;
    bool is_int = value_is(number, ELEMENT_U4) && number->bits == UINT64_C(1) << 31;
    *value = value_scalar(is_int ? ELEMENT_I4 : ELEMENT_I8, number->bits);
    value->is_constant = true;
    return is_int || (value_is(number, ELEMENT_U8) && number->bits == UINT64_C(1) << 63);
}

static bool meaning_of_unary(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value operand;
    if (node->operation == OPERATOR_FROM_END)
        return meaning_of_range(evaluator, node, meaning);
    return is_least_integer(node, &meaning->value) ||
           (operand_of(evaluator, node->left, &operand) &&
            operate_unary(evaluator->context, node->operation, operand, &meaning->value,
                          evaluator->error));
}

static bool meaning_of_binary(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value left, right;
    return operand_of(evaluator, node->left, &left) && keep_until(evaluator, node->right, &left) &&
           operand_of(evaluator, node->right, &right) &&
           operate_binary(evaluator->context, node->operation, left, right, &meaning->value,
                          evaluator->error);
}

static bool meaning_of_cast(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *type;
    meaning->is_copy = true;
    return type_of(evaluator, node->right, &type) &&
           operand_of(evaluator, node->left, &meaning->value) &&
           value_cast(evaluator->context, &meaning->value, type, evaluator->error);
}

static bool meaning_of_typeof(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *type;
    if (!type_of(evaluator, node->left, &type))
        return false;
    if (!evaluator->context->only_types &&
        !value_of_type(evaluator->context, type, &meaning->value, evaluator->error))
        return false;
    meaning->value.declared = type_core(evaluator->session, "System", "Type");
    return true;
}

static bool meaning_of_default(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *type;
    Value *value = &meaning->value;
    if (!type_of(evaluator, node->left, &type))
        return false;
    if ((!evaluator->context->only_types || type_keyword(type)) &&
        !value_default(evaluator->context, type, value, evaluator->error))
        return false;
    value->declared = type;
    value->is_constant = value->kind == VALUE_SCALAR && !type->parameter;
    return true;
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
        [NODE_CHAIN] = meaning_of_chain,
        [NODE_TUPLE] = meaning_of_tuple,
        [NODE_TEXT] = meaning_of_text,
        [NODE_HOLE] = meaning_of_hole,
        [NODE_GROUP] = meaning_of_group,
        [NODE_UNARY] = meaning_of_unary,
        [NODE_BINARY] = meaning_of_binary,
        [NODE_LOGICAL] = meaning_of_logical,
        [NODE_COALESCE] = meaning_of_coalesce,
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
        [NODE_DEFAULT] = meaning_of_default,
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
    if (!handlers[node->kind](evaluator, node, meaning))
        return false;
    if (node->kind == NODE_NAME || node->kind == NODE_MEMBER || node->kind == NODE_INDEX)
        hold_object(evaluator, &meaning->value);
    return true;
}

static const Node *parse_in(const NameScope *scope, Span text, bool is_assignment, Error *error)
{
    Grammar grammar = {language_compares_with_equals(scope->language), is_assignment,
                       scope->context->never_assigns};
    return expression_parse(scope->context->session, text, grammar, error);
}

static Evaluator evaluator_for(const NameScope *scope, const Node *tree, Error *error)
{
    return (Evaluator){scope->context, scope->context->session, scope,
                       .holds_objects = tree && tree_changes_midway(tree), .error = error};
}

static bool evaluate_in(const NameScope *scope, Span text, bool is_assignment, Value *value,
                        Error *error)
{
    const Node *tree = parse_in(scope, text, is_assignment, error);
    Evaluator evaluator = evaluator_for(scope, tree, error);
    return tree && value_of(&evaluator, tree, value);
}

/* IL and F# allow variables whose names no expression could hold. */
bool evaluate(const Context *context, Span text, Value *value, Error *error)
{
    CLEANUP(scope_deinit) NameScope scope = {0};
    scope_init(&scope, context);
    const Variable *variable = variables_find(&scope.variables, span_trim(text));
    if (variable) {
        *value = variable_value(context->session, variable);
        return true;
    }
    return evaluate_in(&scope, text, false, value, error);
}

bool evaluate_assignment(const Context *context, Span text, Error *error)
{
    CLEANUP(scope_deinit) NameScope scope = {0};
    scope_init(&scope, context);
    Value value;
    return evaluate_in(&scope, text, true, &value, error);
}

bool evaluate_into(const Context *context, const Value *target, Span text, Value *value,
                   Error *error)
{
    CLEANUP(scope_deinit) NameScope scope = {0};
    scope_init(&scope, context);
    const Node *tree = parse_in(&scope, text, false, error);
    Evaluator evaluator = evaluator_for(&scope, tree, error);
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
