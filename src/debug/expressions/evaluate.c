#include "debug/expressions/evaluate.h"

#include "debug/expressions/compile/emitter.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/operators.h"
#include "debug/expressions/pending_private.h"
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
    if (!meaning_of(evaluator, node, &meaning) || !look_further(evaluator, node, false, &meaning))
        return false;
    *value = meaning.kind == MEANS_SKIPPED ? (Value){.kind = VALUE_NULL} : meaning.value;
    return require_value(evaluator, node, &meaning);
}

bool operand_of(Evaluator *evaluator, const Node *node, Value *value)
{
    return value_of(evaluator, node, value) &&
           (value->kind == VALUE_NULL || check_owner(evaluator, node, &(Meaning){.value = *value}));
}

bool argument_of(Evaluator *evaluator, const Node *node, Value *value)
{
    Evaluator open = *evaluator;
    open.open = node;
    return value_of(&open, node, value) &&
           (value->kind == VALUE_NULL || value->pending ||
            check_owner(evaluator, node, &(Meaning){.value = *value}));
}

Evaluator evaluator_for_sketch(const Evaluator *evaluator, Context *room)
{
    *room = context_limited(evaluator->context, CALLS_NONE);
    room->only_types = true;
    room->emitter = NULL;
    room->real = context_real(evaluator->context);
    Evaluator sketcher = *evaluator;
    sketcher.context = room;
    return sketcher;
}

bool require_compiling(Evaluator *evaluator, const Node *node)
{
    const Context *context = evaluator->context;
    context_note_compiling(context);
    return context->only_types ||
           (context->calls == CALLS_ASKED
                ? FAIL(evaluator->error,
                       "%.*s has to be compiled, so every type in the expression must be known",
                       SPAN_ARGS(node->text))
                : FAIL(evaluator->error, "that would run the program's code"));
}

bool type_of(Evaluator *evaluator, const Node *node, const Type **type)
{
    Meaning meaning;
    if (!meaning_as_type(evaluator, node, &meaning) ||
        !look_further(evaluator, node, true, &meaning))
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
    Evaluator inner = *evaluator;
    inner.open = node == evaluator->open ? node->left : NULL;
    return meaning_of(&inner, node->left, meaning) &&
           look_further(evaluator, node->left, false, meaning) &&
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
    if (node->operation == OPERATOR_ADDRESS)
        return meaning_of_address(evaluator, node, meaning);
    return is_least_integer(node, &meaning->value) ||
           (operand_of(evaluator, node->left, &operand) &&
            (node->operation == OPERATOR_DEREFERENCE
                 ? pointer_follow(evaluator, node, &operand, &meaning->value)
                 : apply_operator(evaluator, node->operation, &operand, &meaning->value)));
}

/* A pending operand, as in `x == default`, takes the type of the other. */
bool apply_binary(Evaluator *evaluator, const Node *node, Value operands[2], Value *result)
{
    for (size_t i = 0; i < 2; i++) {
        const Type *other = value_static_type(&operands[!i]);
        if (operands[i].pending &&
            !(other ? value_convert(evaluator->context, &operands[i], other, evaluator->error)
                    : pending_settle(evaluator->context, &operands[i], evaluator->error)))
            return false;
    }
    return is_pointer_operation(node->operation, operands)
               ? pointer_operate(evaluator, node, node->operation, operands, result)
               : apply_operator(evaluator, node->operation, operands, result);
}

static bool meaning_of_binary(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value operands[2];
    return argument_of(evaluator, node->left, &operands[0]) &&
           keep_until(evaluator, node->right, &operands[0]) &&
           argument_of(evaluator, node->right, &operands[1]) &&
           apply_binary(evaluator, node, operands, &meaning->value);
}

static bool meaning_of_cast(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *type;
    meaning->is_copy = true;
    if (!type_of(evaluator, node->right, &type) ||
        !argument_of(evaluator, node->left, &meaning->value) ||
        !value_cast(evaluator->context, &meaning->value, type, evaluator->error))
        return false;
    if (span_is(node->right->text, "dynamic"))
        bind_late(&meaning->value);
    return true;
}

/* Without compiled code, a type is reached through an array of it. */
static bool can_be_element(Session *session, const Type *type)
{
    return type->element != ELEMENT_VOID && type->element != ELEMENT_POINTER &&
           !type_is_by_ref_like(session, type) &&
           (!type->module ||
            definition_arity(type_definition(session, type)) == type->arguments.count);
}

static bool meaning_of_typeof(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Context *context = evaluator->context;
    const Type *type, *result = type_core(evaluator->session, "System", "Type");
    if (!type_of(evaluator, node->left, &type) ||
        !(can_be_element(evaluator->session, type) || require_compiling(evaluator, node)))
        return false;
    if (context->only_types)
        meaning->value = emit_value(context, result,
                                    "ldtoken %s\ncall class " IL_CORE "System.Type " IL_CORE
                                    "System.Type::GetTypeFromHandle(valuetype " IL_CORE
                                    "System.RuntimeTypeHandle)",
                                    il_owner(context, type));
    else if (!value_of_type(context, type, &meaning->value, evaluator->error))
        return false;
    meaning->value.declared = result;
    return true;
}

static bool meaning_of_default(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *type;
    if (!node->left)
        return meaning_of_pending(evaluator, node, meaning);
    return type_of(evaluator, node->left, &type) &&
           value_of_default(evaluator->context, type, &meaning->value, evaluator->error);
}

static bool meaning_of_known_type(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    *meaning = (Meaning){MEANS_TYPE, .type = node->literal.declared};
    return meaning->type || FAIL(evaluator->error, "the core library is not loaded");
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
    else if (node->kind == NODE_POINTER_TYPE)
        meaning->type = type_around(&session->arena, ELEMENT_POINTER, meaning->type, 0);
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
        [NODE_POINTER_TYPE] = meaning_of_derived_type,
        [NODE_KNOWN_TYPE] = meaning_of_known_type,
        [NODE_BASE] = meaning_of_base,
        [NODE_UTF8] = meaning_of_utf8,
        [NODE_SWITCH] = meaning_of_switch,
        [NODE_WITH] = meaning_of_with,
        [NODE_LAMBDA] = meaning_of_pending,
        [NODE_THROW] = meaning_of_throw,
        [NODE_COLLECTION] = meaning_of_collection,
        [NODE_DECLARATION] = meaning_of_declaration,
        [NODE_ANONYMOUS] = meaning_of_anonymous,
        [NODE_STACKALLOC] = meaning_of_stackalloc,
    };
    *meaning = (Meaning){0};
    if (!handlers[node->kind])
        return FAIL(evaluator->error, "%.*s cannot stand here", SPAN_ARGS(node->text));
    if (!handlers[node->kind](evaluator, node, meaning))
        return false;
    if (meaning->value.pending && node != evaluator->open)
        return pending_settle(evaluator->context, &meaning->value, evaluator->error);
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

Evaluator evaluator_for(const NameScope *scope, const Node *tree, Error *error)
{
    Session *session = scope->context->session;
    Evaluation *evaluation = ARENA_NEW(&session->arena, Evaluation, 1);
    evaluation->root = tree;
    return (Evaluator){scope->context,
                       session,
                       scope,
                       .holds_objects = tree && tree_changes_midway(tree),
                       .evaluation = evaluation,
                       .bindings = ARENA_NEW(&session->arena, BoundName *, 1),
                       .error = error};
}

/* That has to be known before anything runs, since nothing may run twice. */
static bool needs_compiling(const Evaluator *evaluator, const Node *node)
{
    if (evaluator->context->calls != CALLS_ASKED || !tree_may_need_compiling(node))
        return false;
    bool is_needed = false;
    Context context;
    BoundName *bindings = NULL;
    Error ignored;
    Value value;
    Evaluator sketcher = evaluator_for_sketch(evaluator, &context);
    context.needs_compiling = &is_needed;
    sketcher.bindings = &bindings;
    sketcher.error = &ignored;
    bool is_sketched = value_of(&sketcher, node, &value);
    (void)is_sketched; /* If not, compiling gives the reason. */
    return is_needed;
}

static bool value_of_whole(Evaluator *evaluator, const Node *tree, Value *value)
{
    const Node *subject = tree->kind == NODE_DECLARATION ? tree->right : tree;
    if (!needs_compiling(evaluator, tree))
        return value_of(evaluator, tree, value);
    if (tree != subject && tree->left) {
        Node *cast = node_make(evaluator, NODE_CAST, subject, subject);
        cast->right = tree->left;
        subject = cast;
    }
    return value_by_compiling(evaluator, subject, value) &&
           (tree->kind != NODE_DECLARATION ||
            declare_from(evaluator, &(Node){NODE_DECLARATION, tree->text, .name = tree->name},
                         value));
}

static bool evaluate_in(const NameScope *scope, Span text, bool is_assignment, Value *value,
                        Error *error)
{
    const Node *tree = parse_in(scope, text, is_assignment, error);
    Evaluator evaluator = evaluator_for(scope, tree, error);
    return tree && value_of_whole(&evaluator, tree, value) && cells_write_back(&evaluator) &&
           scratch_save(&evaluator);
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

bool evaluate_harmlessly(const Context *context, Span text, Value *value, Error *error)
{
    Context reading = context_limited(context, CALLS_TO_SHOW);
    reading.never_assigns = true;
    if (evaluate(&reading, text, value, error))
        return true;
    CLEANUP(scope_deinit) NameScope scope = {0};
    scope_init(&scope, context);
    const Node *tree = parse_in(&scope, text, false, error);
    Evaluator evaluator = evaluator_for(&scope, tree, error);
    Context sketching;
    evaluator = evaluator_for_sketch(&evaluator, &sketching);
    return tree && value_of(&evaluator, tree, value);
}

bool evaluate_on(const Context *context, const Value *it, Span text, Value *value, Error *error)
{
    CLEANUP(scope_deinit) NameScope scope = {0};
    scope_init(&scope, context);
    const Node *tree = expression_parse(context->session, text, (Grammar){0}, error);
    Evaluator evaluator = evaluator_for(&scope, tree, error);
    declare_variable(&evaluator, SPAN("it"), it);
    return tree && value_of(&evaluator, tree, value);
}

const Type *evaluate_type(const Context *context, Span text)
{
    CLEANUP(scope_deinit) NameScope scope = {0};
    scope_init(&scope, context);
    Error ignored;
    const Node *tree = parse_in(&scope, text, false, &ignored);
    Evaluator evaluator = evaluator_for(&scope, tree, &ignored);
    const Type *type;
    bool is_name = tree && (tree->kind == NODE_NAME || tree->kind == NODE_MEMBER ||
                            tree->kind == NODE_KNOWN_TYPE);
    return is_name && type_of(&evaluator, tree, &type) ? type : NULL;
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
