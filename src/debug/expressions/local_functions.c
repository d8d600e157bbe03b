/* Finding and calling C#'s local functions, which the compiler has made into methods. */
#include "debug/expressions/meaning.h"
#include "debug/session/session_private.h"
#include "format/pdb/names.h"

static bool is_local_function(const Member *method, Span host, Span name)
{
    MethodName source = name_of_method_in_source(method->name);
    return span_equal(source.host, host) && span_equal(source.inner, name);
}

static void add_methods_with_closures(Session *session, const Type *type, Members *methods)
{
    Definition outer = type_definition(session, type);
    if (!outer.row || type_holds_variables(outer.metadata, outer.row))
        return;
    members_declared(session, type, MEMBER_METHOD, (Span){0}, methods);
    for (Definition inner = {outer.module, outer.metadata, 1};
         inner.row <= outer.metadata->rows[TABLE_TYPE_DEF]; inner.row++)
        if (metadata_enclosing_type(inner.metadata, inner.row) == outer.row &&
            type_holds_variables(inner.metadata, inner.row))
            members_declared(session, type_of_definition(session, inner, (TypeList){0}),
                             MEMBER_METHOD, (Span){0}, methods);
}

void find_local_functions(const NameScope *scope, Span name, Members *functions)
{
    if (scope->context->self || !scope->context->frame)
        return;
    Place place = scope->context->frame->place;
    uint32_t kickoff = place_kickoff_method(place);
    Span own = metadata_string(debug_module_metadata(place.module), METHOD_NAME,
                               kickoff ? kickoff : place.method);
    VECTOR_EACH (type, &scope->enclosing)
        add_methods_with_closures(scope->context->session, *type, functions);
    VECTOR_REMOVE_IF(method, functions,
                     !is_local_function(method, name_of_method_in_source(own).host, name));
}

/* A local function receives captured variables through `this`, or through its last parameters. */
static bool captures_variables(Session *session, const Member *function)
{
    TypeList parameters = method_instantiate(session, function, (TypeList){0}).signature.parameters;
    const Type *last = parameters.count ? parameters.items[parameters.count - 1] : NULL;
    Definition owner = type_definition(session, function->owner);
    Definition taken = type_definition(session, type_without_by_ref(last));
    return type_holds_variables(owner.metadata, owner.row) ||
           (taken.row && type_holds_variables(taken.metadata, taken.row));
}

/* A local function takes the enclosing method's type parameters before its own. In a closure or a
 * state machine, the enclosing method's follow those of the function's declaring type. */
static TypeList with_inherited_types(const NameScope *scope, const Member *function,
                                     TypeList written)
{
    Session *session = scope->context->session;
    const Generics *frame = &scope->variables.generics;
    uint32_t count = method_instantiate(session, function, (TypeList){0}).signature.generic_count;
    CLEANUP(vector_deinit) Types known = {0};
    for (uint32_t i = function->owner->arguments.count; i < frame->of_type.count; i++)
        VECTOR_PUSH(&known, frame->of_type.items[i]);
    for (uint32_t i = 0; i < frame->of_method.count; i++)
        VECTOR_PUSH(&known, frame->of_method.items[i]);
    if (known.count + written.count != count)
        return written;
    TypeList all = type_list_create(&session->arena, count);
    for (uint32_t i = 0; i < count; i++)
        all.items[i] = i < known.count ? known.items[i] : written.items[i - known.count];
    return all;
}

bool call_local_function(Evaluator *evaluator, const Node *callee, Members *functions,
                         const Arguments *arguments, Value *result)
{
    const Value *self = &evaluator->scope->self;
    if (functions->count > 1)
        return FAIL(evaluator->error, "more than one local function is named %.*s",
                    SPAN_ARGS(callee->name));
    if (captures_variables(evaluator->session, functions->items))
        return FAIL(evaluator->error,
                    "calls of local functions that capture variables are not supported");
    if (!member_is_static(functions->items) && !self->kind)
        return FAIL(evaluator->error, "%.*s needs a 'this', and there is none here",
                    SPAN_ARGS(callee->name));
    Arguments all = *arguments;
    all.types = with_inherited_types(evaluator->scope, functions->items, arguments->types);
    Value reached;
    return self_of(evaluator, &reached) &&
           call_best(evaluator, callee->name, functions, &reached, &all, result);
}
