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

static bool is_closure(Session *session, const Type *type)
{
    Definition definition = type_definition(session, type);
    return definition.row && type_holds_variables(definition.metadata, definition.row);
}

/* Compiled code would have only a copy of a closure that is a struct. */
static bool find_closure(Evaluator *evaluator, const Node *callee, const Type *type, Value *closure)
{
    Session *session = evaluator->session;
    Definition wanted = type_definition(session, type);
    if (evaluator->context->emitter && type_is_value(type))
        return FAIL(evaluator->error, "a lambda cannot call %.*s, which uses the frame's variables",
                    SPAN_ARGS(callee->name));
    VECTOR_EACH (each, &evaluator->scope->variables.closures) {
        Definition found = type_definition(session, each->type);
        if (found.module == wanted.module && found.row == wanted.row) {
            *closure = *each;
            return true;
        }
    }
    return FAIL(evaluator->error, "the variables that %.*s uses are not in reach here",
                SPAN_ARGS(callee->name));
}

static void add_argument(Arena *arena, Arguments *arguments, const Value *value, Passing passing)
{
    Arguments old = *arguments;
    arguments->items = ARENA_NEW(arena, Value, old.count + 1);
    arguments->labels = ARENA_NEW(arena, Span, old.count + 1);
    arguments->passings = ARENA_NEW(arena, Passing, old.count + 1);
    arguments->texts = NULL;
    for (uint32_t i = 0; i < old.count; i++) {
        arguments->items[i] = old.items[i];
        arguments->labels[i] = old.labels ? old.labels[i] : (Span){0};
        arguments->passings[i] = old.passings ? old.passings[i] : PASSING_VALUE;
    }
    arguments->items[old.count] = *value;
    arguments->passings[arguments->count++] = passing;
}

/* A local function receives captured variables through `this`, or through its last parameters. */
static bool add_closures(Evaluator *evaluator, const Node *callee, const Member *function,
                         Arguments *arguments)
{
    Session *session = evaluator->session;
    TypeList parameters = method_instantiate(session, function, (TypeList){0}).signature.parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        const Type *type = type_without_by_ref(parameters.items[i]);
        Value closure;
        if (!is_closure(session, type))
            continue;
        if (!find_closure(evaluator, callee, type, &closure))
            return false;
        add_argument(&session->arena, arguments, &closure, PASSING_REF);
    }
    return true;
}

static bool find_receiver(Evaluator *evaluator, const Node *callee, const Member *function,
                          Value *self)
{
    if (!member_is_static(function) && is_closure(evaluator->session, function->owner))
        return find_closure(evaluator, callee, function->owner, self);
    if (!member_is_static(function) && !evaluator->scope->self.kind)
        return FAIL(evaluator->error, "%.*s needs a 'this', and there is none here",
                    SPAN_ARGS(callee->name));
    return self_of(evaluator, self);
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
    if (functions->count > 1)
        return FAIL(evaluator->error, "more than one local function is named %.*s",
                    SPAN_ARGS(callee->name));
    Arguments all = *arguments;
    all.types = with_inherited_types(evaluator->scope, functions->items, arguments->types);
    Value self;
    return find_receiver(evaluator, callee, functions->items, &self) &&
           add_closures(evaluator, callee, functions->items, &all) &&
           call_best(evaluator, callee->name, functions, &self, &all, result);
}
