/* Lambdas, and methods' names as delegates. Each is compiled to a class, whose fields hold what it
 * uses from outside. A method's name stands for a lambda that calls it. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/parameters.h"
#include "debug/expressions/pending_private.h"
#include "debug/session/session_private.h"
#include "debug/values/catalog.h"
#include "debug/values/invoke.h"
#include "debug/values/type_text.h"

enum {
    MOST_FUNC_PARAMETERS = 16
};

static bool is_expression_tree(const Type *type)
{
    return type_is(type, "System.Linq.Expressions", "Expression`1");
}

/* Of a delegate, or of an expression tree of one. */
static bool signature_of_delegate(Session *session, const Type *type, Signature *signature)
{
    Member invoke;
    type = is_expression_tree(type) ? type_inner(type) : type;
    if (!type_is(type_base(session, type), "System", "MulticastDelegate") ||
        !member_find(session, type, MEMBER_METHOD, SPAN("Invoke"), &invoke))
        return false;
    *signature = method_instantiate(session, &invoke, (TypeList){0}).signature;
    return true;
}

/* `(a, b) => Method(a, b)` */
static const Node *lambda_calling(Evaluator *evaluator, const Node *method, TypeList parameters)
{
    Node *call = node_make(evaluator, NODE_CALL, method, method);
    Node *lambda = node_make(evaluator, NODE_LAMBDA, method, call);
    for (uint32_t i = 0; i < parameters.count; i++) {
        Node parameter = {NODE_DECLARATION, method->text,
                          .name = span_of(arena_format(&evaluator->session->arena, "<%u>", i))};
        parameter.passing =
            parameters.items[i]->element == ELEMENT_BY_REF ? PASSING_REF : PASSING_VALUE;
        node_with_item(evaluator, lambda, &parameter);
        parameter.kind = NODE_NAME;
        node_with_item(evaluator, call, &parameter);
    }
    return lambda;
}

/* Compiling. */

static Context context_for(const Context *real, Emitter *emitter)
{
    Context compiling = context_limited(real, CALLS_NONE);
    compiling.only_types = true;
    compiling.emitter = emitter;
    compiling.real = real;
    return compiling;
}

/* A query passes several variables as the members of one parameter. */
static bool bind_parameter(Evaluator *evaluator, const Node *lambda, Span name, const Value *value)
{
    Value variable = declare_variable(evaluator, name, value);
    CLEANUP(vector_deinit) Members members = {0};
    if (span_is(name, "_"))
        bind_name(evaluator, name, variable);
    if (span_starts_with(name, SPAN(TRANSPARENT_PREFIX)))
        members_declared(evaluator->session, variable.declared, MEMBER_PROPERTY, (Span){0},
                         &members);
    const Node *holder = node_of_value(evaluator, lambda, &variable);
    VECTOR_EACH (member, &members) {
        Value part;
        if (!value_of(evaluator, node_of_member(evaluator, holder, member->name), &part) ||
            !bind_parameter(evaluator, lambda, member->name, &part))
            return false;
    }
    return true;
}

static bool bind_parameters(Evaluator *evaluator, const Node *lambda, TypeList types)
{
    const Context *context = evaluator->context;
    uint32_t index = 0;
    LIST_EACH (parameter, &lambda->list) {
        const Type *type = types.items[index++], *written;
        const char *load = il_text(context, "ldarg %u", index);
        if (parameter->left &&
            !(type_of(evaluator, parameter->left, &written) &&
              (type_equal(written, type_without_by_ref(type)) ||
               FAIL(evaluator->error, "%.*s has to be a %s", SPAN_ARGS(parameter->name),
                    type_text(&evaluator->session->arena, type)))))
            return false;
        if (type->element == ELEMENT_BY_REF)
            bind_name(evaluator, parameter->name,
                      emit_variable_at(context, type_inner(type), load));
        else if (!bind_parameter(evaluator, lambda, parameter->name,
                                 (Value[]){emit_value(context, type, "%s", load)}))
            return false;
    }
    return true;
}

/* A block that runs off its end returns the default, where the compiler would have refused it. */
static bool compile(Pending *function, Emitter *emitter, TypeList parameters, Body *body,
                    Error *error)
{
    Context context = context_for(&function->real, emitter);
    Evaluator evaluator = function->evaluator;
    evaluator.context = &context;
    evaluator.error = error;
    evaluator.body = body;
    evaluator.target = evaluator.open = NULL;
    evaluator.bindings = ARENA_NEW(&context.session->arena, BoundName *, 1);
    *evaluator.bindings = function->visible;
    const Node *lambda = function->node->kind == NODE_LAMBDA
                             ? function->node
                             : lambda_calling(&evaluator, function->node, parameters);
    if (!bind_parameters(&evaluator, lambda, parameters))
        return false;
    if (lambda->left->kind != NODE_BLOCK)
        return emit_return(&evaluator, lambda->left);
    if (!emit_statement(&evaluator, lambda->left))
        return false;
    bool gives_value = body->result && body->result->element != ELEMENT_VOID;
    emit(&context, "%s\nret",
         gives_value ? il_load(&context, (Value[]){emit_default(&context, body->result)}) : "");
    return true;
}

static bool are_equal(TypeList a, TypeList b)
{
    for (uint32_t i = 0; i < a.count && a.count == b.count; i++)
        if (!type_equal(a.items[i], b.items[i]))
            return false;
    return a.count == b.count;
}

/* A written result type stands in for what the body returns. */
static bool note_written_result(Pending *function, Body *body, Error *error)
{
    Evaluator evaluator = function->evaluator;
    evaluator.context = &function->real;
    evaluator.error = error;
    const Type *type;
    if (function->node->kind != NODE_LAMBDA || !function->node->right)
        return true;
    if (!type_of(&evaluator, function->node->right, &type))
        return false;
    body->returned.count = 0;
    VECTOR_PUSH(&body->returned, value_sketched(type));
    return true;
}

/* Compiles the body only to see what it returns. */
static void run_trial(Pending *function, Trial *trial)
{
    Arena *arena = &function->real.session->arena;
    CLEANUP(unit_deinit) Unit unit = {.names.session = function->real.session};
    CLEANUP(emitter_deinit) Emitter emitter;
    emitter_init(&emitter, &unit);
    Body body = {0};
    Error error;
    trial->is_sound = compile(function, &emitter, trial->parameters, &body, &error) &&
                      note_written_result(function, &body, &error);
    if (!trial->is_sound && !function->problem)
        function->problem = arena_string(arena, span_of(error.message));
    trial->returned = ARENA_NEW(arena, Value, body.returned.count + 1);
    VECTOR_EACH (value, &body.returned)
        trial->returned[trial->count++] = *value;
    vector_deinit(&body.returned);
}

/* Null if the function cannot take such parameters. */
static const Trial *trial_of(Pending *function, TypeList parameters)
{
    const Node *node = function->node;
    if (node->kind == NODE_LAMBDA && !node->takes_anything && node->list.count != parameters.count)
        return NULL;
    Trial *trial = function->trials;
    while (trial && !are_equal(trial->parameters, parameters))
        trial = trial->next;
    if (!trial) {
        trial = ARENA_NEW(&function->real.session->arena, Trial, 1);
        *trial = (Trial){function->trials, .parameters = parameters};
        function->trials = trial;
        run_trial(function, trial);
    }
    return trial->is_sound ? trial : NULL;
}

/* Choosing a delegate. */

static bool is_void(const Type *type)
{
    return type && type->element == ELEMENT_VOID;
}

/* Whether its value may be thrown away. */
static bool is_statement(const Node *function)
{
    const Node *body = function->kind == NODE_LAMBDA ? function->left : NULL;
    return !body ||
           (body->kind != NODE_BLOCK &&
            (body->kind == NODE_THROW || body->kind == NODE_CHAIN || body->kind == NODE_CALL ||
             body->kind == NODE_NEW || body->kind == NODE_ASSIGN || body->kind == NODE_PREFIX ||
             body->kind == NODE_POSTFIX));
}

static const Type *result_of(Session *session, const Trial *trial)
{
    return trial->count ? best_common_type(session, trial->returned, trial->count)
                        : type_primitive(ELEMENT_VOID);
}

bool function_converts(Pending *function, const Type *to)
{
    Session *session = function->real.session;
    Signature signature;
    Error ignored;
    if (!signature_of_delegate(session, to, &signature)) {
        const Type *own = function_natural_type(function, &ignored);
        return own && type_is_a(session, own, to);
    }
    const Trial *trial = trial_of(function, signature.parameters);
    if (!trial || is_void(signature.result))
        return trial && (is_void(result_of(session, trial)) || is_statement(function->node));
    for (uint32_t i = 0; i < trial->count; i++)
        if (is_void(value_static_type(&trial->returned[i])) ||
            !value_converts(session, &trial->returned[i], type_without_by_ref(signature.result)))
            return false;
    return trial->count;
}

int function_compare(Pending *function, const Type *a, const Type *b)
{
    Session *session = function->real.session;
    Signature first, second;
    bool has_first = signature_of_delegate(session, a, &first);
    bool has_second = signature_of_delegate(session, b, &second);
    if (!has_first || !has_second)
        return has_first - has_second;
    if (first.parameters.count != second.parameters.count)
        return COMPARE(second.parameters.count, first.parameters.count);
    const Trial *trial = trial_of(function, first.parameters);
    if (!trial || !are_equal(first.parameters, second.parameters))
        return 0;
    if (is_void(first.result) || is_void(second.result))
        return is_void(second.result) - is_void(first.result);
    return conversion_compare(session, (Value[]){value_sketched(result_of(session, trial))},
                              first.result, second.result);
}

/* The written types of the parameters. Fails unless each has one. */
static bool written_parameters(Pending *function, TypeList *types)
{
    Error ignored;
    Evaluator evaluator = function->evaluator;
    evaluator.context = &function->real;
    evaluator.error = &ignored;
    *types = type_list_create(&evaluator.session->arena, function->node->list.count);
    uint32_t index = 0;
    LIST_EACH (parameter, &function->node->list)
        if (!parameter->left || !type_of(&evaluator, parameter->left, &types->items[index++]))
            return false;
    return function->node->kind == NODE_LAMBDA && !function->node->takes_anything;
}

/* Func or Action. */
const Type *function_natural_type(Pending *function, Error *error)
{
    Session *session = function->real.session;
    TypeList parameters;
    if (function->node->kind != NODE_LAMBDA)
        error_format(error, "%.*s is a method; call it with ()", SPAN_ARGS(function->node->text));
    if (!written_parameters(function, &parameters) || parameters.count > MOST_FUNC_PARAMETERS)
        return NULL;
    const Trial *trial = trial_of(function, parameters);
    const Type *result = trial ? result_of(session, trial) : NULL;
    if (!trial)
        error_format(error, "%s", function->problem);
    if (!result)
        return NULL;
    TypeList arguments = type_list_create(&session->arena, parameters.count + !is_void(result));
    for (uint32_t i = 0; i < arguments.count; i++)
        arguments.items[i] = i < parameters.count ? parameters.items[i] : result;
    return scope_find_type_in(function->evaluator.scope, SPAN("System"),
                              is_void(result) ? SPAN("Action") : SPAN("Func"), arguments);
}

/* The type with the inferred arguments in it; or null if it needs one that is not inferred yet. */
static const Type *substitute(const Inference *inference, const Type *type)
{
    if (type->element == ELEMENT_METHOD_VARIABLE && type->number < inference->inferred.count)
        return inference->inferred.items[type->number];
    if (!type->arguments.count)
        return type;
    Type *copy = ARENA_NEW(&inference->session->arena, Type, 1);
    *copy = *type;
    copy->runtime = NULL;
    copy->arguments = type_list_create(&inference->session->arena, type->arguments.count);
    for (uint32_t i = 0; i < type->arguments.count; i++)
        if (!(copy->arguments.items[i] = substitute(inference, type->arguments.items[i])))
            return NULL;
    return copy;
}

bool function_infer(Pending *function, const Type *parameter, const Inference *inference)
{
    Session *session = inference->session;
    Signature signature;
    TypeList types;
    if (!signature_of_delegate(session, parameter, &signature))
        return true;
    TypeList wanted = signature.parameters;
    if (written_parameters(function, &types))
        for (uint32_t i = 0; i < types.count && i < wanted.count; i++)
            inference->learn(session, type_without_by_ref(wanted.items[i]), types.items[i],
                             inference->inferred);
    types = type_list_create(&session->arena, wanted.count);
    for (uint32_t i = 0; i < types.count; i++)
        if (!(types.items[i] = substitute(inference, wanted.items[i])))
            return false;
    const Trial *trial = trial_of(function, types);
    if (trial && !is_void(result_of(session, trial)))
        inference->learn(session, signature.result, result_of(session, trial), inference->inferred);
    return true;
}

/* Making the delegate. */

/* A capture with a binding stands for that cell's array. */
static const Value *captured_values(const Context *context, const Emitter *emitter, Error *error)
{
    Value *values = ARENA_NEW(&context->session->arena, Value, emitter->captures.count + 1);
    for (size_t i = 0; i < emitter->captures.count; i++) {
        const Value *source = &emitter->captures.items[i];
        if (source->binding && !cell_make(context, source->binding, error))
            return NULL;
        values[i] = source->binding ? source->binding->value : *source;
    }
    return values;
}

/* Loads the class, makes its object, and calls one of its methods. */
static bool run(const Context *context, Emitter *emitter, const char *method, Value *result,
                Error *error)
{
    Session *session = context->session;
    const Type *type = unit_load(context, emitter->unit, emitter->class_name, error);
    const Value *captures = type ? captured_values(context, emitter, error) : NULL;
    Member member;
    if (!captures || !member_find(session, type, MEMBER_METHOD, SPAN(".ctor"), &member))
        return false;
    MethodInstance constructor = method_instantiate(session, &member, (TypeList){0});
    Value object;
    return invoke(context, &constructor, NULL, captures, &object, error) &&
           invoke_named(context, &object, method, result, error);
}

/* The same, by the code of the lambda around this one. */
static Value emit_delegate(const Context *context, const Emitter *inner, const Type *type)
{
    CLEANUP(buffer_deinit) Buffer loads = {0};
    VECTOR_EACH (capture, &inner->captures)
        buffer_format(&loads, "%s\n", il_load(context, capture));
    return emit_value(context, type, "%snewobj %s\ncall instance %s %s::Make()",
                      buffer_string(&loads), emitter_constructor(inner), il_type(context, type),
                      inner->class_name);
}

static bool make_delegate(const Context *context, Pending *function, const Type *type,
                          Signature signature, Value *value, Error *error)
{
    CLEANUP(unit_deinit) Unit unit = {.names.session = context->session};
    CLEANUP(emitter_deinit) Emitter emitter;
    emitter_init(&emitter, context->emitter ? context->emitter->unit : &unit);
    if (!compile(function, &emitter, signature.parameters, &(Body){.result = signature.result},
                 error))
        return false;
    emitter_finish(&emitter, signature, type);
    if (!context->emitter)
        return run(context, &emitter, "Make", value, error);
    *value = emit_delegate(context, &emitter, type);
    return true;
}

bool function_realise(Evaluator *evaluator, Pending *function, const Type *to, Value *value)
{
    const Context *context = evaluator->context;
    Error *error = evaluator->error;
    Signature signature;
    if (!function_converts(function, to))
        return function->problem
                   ? FAIL(error, "%s", function->problem)
                   : FAIL(error, "cannot convert %s to %s", pending_description(function),
                          type_text(&evaluator->session->arena, to));
    if (is_expression_tree(to))
        return FAIL(error,
                    "expression trees are not supported; call AsEnumerable() on a query first");
    if (!signature_of_delegate(evaluator->session, to, &signature))
        return pending_settle(context, value, error) && value_convert(context, value, to, error);
    *value = value_sketched(to);
    return (context->only_types && !context->emitter) ||
           make_delegate(context, function, to, signature, value, error);
}

/* A whole expression. */

/* A ref struct cannot leave the compiled code, so a span gives a copy of its items. */
static bool make_returnable(Evaluator *evaluator, const Node *node, Value *value)
{
    const Type *type = value_static_type(value);
    if (!type_is_by_ref_like(evaluator->session, type))
        return true;
    if (!type_is_span(type))
        return FAIL(evaluator->error, "a %s cannot leave the expression; use one of its members",
                    type_text(&evaluator->session->arena, type));
    return call_member_of(evaluator, node_of_value(evaluator, node, value),
                          type_inner(type)->element == ELEMENT_CHAR ? "ToString" : "ToArray", NULL,
                          0, value);
}

bool value_by_compiling(Evaluator *evaluator, const Node *node, Value *value)
{
    CLEANUP(unit_deinit) Unit unit = {.names.session = evaluator->session};
    CLEANUP(emitter_deinit) Emitter emitter;
    emitter_init(&emitter, &unit);
    emitter.runs_at_once = true;
    Context context = context_for(evaluator->context, &emitter);
    BoundName *bindings = *evaluator->bindings;
    Evaluator compiler = *evaluator;
    compiler.context = &context;
    compiler.bindings = &bindings;
    if (!value_of(&compiler, node, value) || !make_returnable(&compiler, node, value))
        return false;
    const Type *type =
        value_static_type(value) ? value_static_type(value) : type_primitive(ELEMENT_OBJECT);
    emit(&context, "%s\nret", is_void(type) ? "" : il_load(&context, value));
    emitter_finish(&emitter, (Signature){.result = type}, NULL);
    if (!run(evaluator->context, &emitter, "Invoke", value, evaluator->error))
        return false;
    value->declared = is_void(type) ? NULL : type;
    return true;
}
