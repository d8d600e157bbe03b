#include "debug/expressions/pending.h"

#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/pending_private.h"
#include "debug/session/session_private.h"
#include "debug/values/catalog.h"
#include "debug/values/exception.h"

Value pending_value(Evaluator *evaluator, const Node *node, const Arguments *items)
{
    Pending *pending = ARENA_NEW(&evaluator->session->arena, Pending, 1);
    *pending = (Pending){node, *evaluator, *context_real(evaluator->context), *evaluator->bindings,
                         .items = items ? *items : (Arguments){0}};
    pending->real.is_checked = evaluator->context->is_checked;
    return (Value){.pending = pending};
}

bool meaning_of_pending(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    meaning->value = pending_value(evaluator, node, NULL);
    return true;
}

bool meaning_of_throw(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Context *context = evaluator->context;
    Value exception;
    if (!argument_of(evaluator, node->left, &exception) ||
        !value_convert(context, &exception, type_core(evaluator->session, "System", "Exception"),
                       evaluator->error))
        return false;
    if (!context->only_types)
        return exception.kind == VALUE_NULL ? FAIL(evaluator->error, "null cannot be thrown")
                                            : exception_fail(context, &exception, evaluator->error);
    emit(context, "%s\nthrow", il_load(context, &exception));
    return meaning_of_pending(evaluator, node, meaning);
}

static bool is_function(const Pending *pending)
{
    NodeKind kind = pending->node->kind;
    return kind == NODE_LAMBDA || kind == NODE_NAME || kind == NODE_MEMBER;
}

bool pending_is_declaration(const Pending *pending)
{
    return pending->node->kind == NODE_DECLARATION;
}

bool pending_converts(Pending *pending, const Type *to)
{
    return is_function(pending)                     ? function_converts(pending, to)
           : pending->node->kind == NODE_COLLECTION ? collection_converts(pending, to)
                                                    : true;
}

bool pending_realise(const Context *context, Value *value, const Type *to, Error *error)
{
    Pending *pending = value->pending;
    Evaluator evaluator = pending->evaluator;
    evaluator.context = context;
    evaluator.error = error;
    switch (pending->node->kind) {
    case NODE_DEFAULT:
    case NODE_THROW:
        return value_of_default(context, to, value, error);
    case NODE_DECLARATION:
        return declare_out_variable(&evaluator, context, pending->node->name, to, value);
    case NODE_NEW:
        return construct(&evaluator, pending->node, type_without_nullable(to), &pending->items,
                         value) &&
               value_convert(context, value, to, error);
    case NODE_COLLECTION:
        return collection_realise(&evaluator, pending, type_without_nullable(to), value) &&
               value_convert(context, value, to, error);
    default:
        return function_realise(&evaluator, pending, to, value);
    }
}

bool pending_settle(const Context *context, Value *value, Error *error)
{
    Pending *pending = value->pending;
    error_format(error, "the type of %.*s is not clear; cast it", SPAN_ARGS(pending->node->text));
    const Type *type = is_function(pending) ? function_natural_type(pending, error)
                       : pending->node->kind == NODE_COLLECTION ? collection_natural_type(pending)
                       : pending->node->kind == NODE_THROW      ? type_primitive(ELEMENT_OBJECT)
                                                                : NULL;
    return type && pending_realise(context, value, type, error);
}

int pending_compare(Pending *pending, const Type *a, const Type *b)
{
    return is_function(pending)                     ? function_compare(pending, a, b)
           : pending->node->kind == NODE_COLLECTION ? collection_compare(pending, a, b)
                                                    : 0;
}

const char *pending_problem(const Pending *pending)
{
    return pending->problem;
}

const char *pending_description(const Pending *pending)
{
    return pending->node->kind == NODE_LAMBDA
               ? "a lambda"
               : arena_string(&pending->real.session->arena, pending->node->text);
}

bool pending_infer(Pending *pending, const Type *parameter, const Inference *inference)
{
    if (pending->node->kind == NODE_COLLECTION)
        collection_infer(pending, parameter, inference);
    return !is_function(pending) || function_infer(pending, parameter, inference);
}
