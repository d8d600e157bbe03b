/* The statements of a lambda's block, as IL. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/session/session_private.h"
#include "debug/values/catalog.h"

bool emit_return(Evaluator *evaluator, const Node *node)
{
    const Context *context = evaluator->context;
    Body *body = evaluator->body;
    Value value = value_sketched(type_primitive(ELEMENT_VOID));
    if (node && !argument_of(evaluator, node, &value))
        return false;
    if (!body->result) {
        VECTOR_PUSH(&body->returned, value);
        return true;
    }
    if (body->result->element == ELEMENT_BY_REF)
        return FAIL(evaluator->error, "lambdas that return a ref are not supported");
    bool gives_value = body->result->element != ELEMENT_VOID;
    if (gives_value && !value_convert(context, &value, body->result, evaluator->error))
        return false;
    emit(context, "%s\nret", gives_value ? il_load(context, &value) : "");
    return true;
}

static bool emit_list(Evaluator *evaluator, const Node *node)
{
    LIST_EACH (statement, &node->list)
        if (!emit_statement(evaluator, statement))
            return false;
    return true;
}

static bool emit_block(Evaluator *evaluator, const Node *node)
{
    BoundName *outer = *evaluator->bindings;
    bool is_sound = emit_list(evaluator, node);
    *evaluator->bindings = outer;
    return is_sound;
}

static bool emit_unless(Evaluator *evaluator, const Node *condition, const char *label)
{
    Value truth;
    if (!operand_of(evaluator, condition, &truth) || !make_truth(evaluator, &truth))
        return false;
    emit(evaluator->context, "%s\nbrfalse %s", il_load(evaluator->context, &truth), label);
    return true;
}

static bool emit_if(Evaluator *evaluator, const Node *node)
{
    const Context *context = evaluator->context;
    const char *otherwise = emit_label(context), *end = emit_label(context);
    if (!emit_unless(evaluator, node->left, otherwise) || !emit_statement(evaluator, node->right))
        return false;
    emit(context, "br %s\n%s:", end, otherwise);
    if (node->third && !emit_statement(evaluator, node->third))
        return false;
    emit(context, "%s:", end);
    return true;
}

static bool emit_loop_body(Evaluator *evaluator, const Node *node, const char *next,
                           const char *end)
{
    Body *body = evaluator->body;
    const char *outer_next = body->continue_label, *outer_end = body->break_label;
    body->continue_label = next;
    body->break_label = end;
    bool is_sound = emit_statement(evaluator, node);
    body->continue_label = outer_next;
    body->break_label = outer_end;
    return is_sound;
}

static bool emit_loop(Evaluator *evaluator, const Node *node)
{
    const Context *context = evaluator->context;
    const char *start = emit_label(context), *next = emit_label(context),
               *end = emit_label(context);
    emit(context, "%s:", start);
    if ((node->left && !emit_unless(evaluator, node->left, end)) ||
        !emit_loop_body(evaluator, node->right, next, end))
        return false;
    emit(context, "%s:", next);
    if (!emit_list(evaluator, node))
        return false;
    emit(context, "br %s\n%s:", start, end);
    return true;
}

/* An array has a typed enumerator only as an IEnumerable<T>. */
bool enumeration_begin(Evaluator *evaluator, const Node *collection, Enumeration *loop, Value *item)
{
    const Context *context = evaluator->context;
    Value source, has_next;
    if (!operand_of(evaluator, collection, &source))
        return false;
    const Type *type = value_static_type(&source);
    if (type && type->element == ELEMENT_VECTOR)
        source.declared = scope_find_type_in(evaluator->scope, SPAN("System.Collections.Generic"),
                                             SPAN("IEnumerable"), type->arguments);
    *loop = (Enumeration){.next = emit_label(context), .end = emit_label(context)};
    if (!call_member_of(evaluator, node_of_value(evaluator, collection, &source), "GetEnumerator",
                        NULL, 0, &loop->enumerator))
        return false;
    const Node *enumerator = node_of_value(evaluator, collection, &loop->enumerator);
    emit(context, "%s:", loop->next);
    if (!call_member_of(evaluator, enumerator, "MoveNext", NULL, 0, &has_next))
        return false;
    emit(context, "%s\nbrfalse %s", il_load(context, &has_next), loop->end);
    return get_member_of(evaluator, enumerator, "Current", item) &&
           (!type_is_array(type) || value_cast(context, item, type_inner(type), evaluator->error));
}

bool enumeration_end(Evaluator *evaluator, const Enumeration *loop)
{
    const Context *context = evaluator->context;
    const Type *disposable = type_core(evaluator->session, "System", "IDisposable");
    MethodInstance dispose;
    emit(context, "br %s\n%s:", loop->next, loop->end);
    if (!type_is_a(evaluator->session, loop->enumerator.declared, disposable))
        return true;
    if (!method_find(evaluator->session, disposable, "Dispose", "", &dispose, evaluator->error))
        return false;
    emit_call(context, &dispose, &loop->enumerator, NULL);
    return true;
}

static bool emit_foreach(Evaluator *evaluator, const Node *node)
{
    Enumeration loop;
    Value item;
    const Type *type;
    if (!enumeration_begin(evaluator, node->left, &loop, &item) ||
        (node->third->left && !(type_of(evaluator, node->third->left, &type) &&
                                value_cast(evaluator->context, &item, type, evaluator->error))))
        return false;
    BoundName *outer = *evaluator->bindings;
    declare_variable(evaluator, node->third->name, &item);
    bool is_sound = emit_loop_body(evaluator, node->right, loop.next, loop.end) &&
                    enumeration_end(evaluator, &loop);
    *evaluator->bindings = outer;
    return is_sound;
}

static bool emit_jump(Evaluator *evaluator, const char *label)
{
    if (label)
        emit(evaluator->context, "br %s", label);
    return label || FAIL(evaluator->error, "there is no loop to leave or to continue");
}

bool emit_statement(Evaluator *evaluator, const Node *node)
{
    Value ignored;
    switch (node->kind) {
    case NODE_BLOCK:
        return emit_block(evaluator, node);
    case NODE_RETURN:
        return emit_return(evaluator, node->left);
    case NODE_IF:
        return emit_if(evaluator, node);
    case NODE_LOOP:
        return emit_loop(evaluator, node);
    case NODE_FOREACH:
        return emit_foreach(evaluator, node);
    case NODE_BREAK:
        return emit_jump(evaluator, evaluator->body->break_label);
    case NODE_CONTINUE:
        return emit_jump(evaluator, evaluator->body->continue_label);
    default:
        return value_of(evaluator, node, &ignored);
    }
}
