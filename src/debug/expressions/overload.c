#include "debug/expressions/overload.h"

#include "debug/expressions/conversion.h"
#include "debug/expressions/parameters.h"
#include "debug/expressions/pending.h"
#include "debug/expressions/type_parameters.h"
#include "debug/session/session_private.h"
#include "debug/values/type_text.h"
#include "format/metadata/serialised.h"

/* Whether overloads that take spans are candidates. In the framework they behave like the other
 * overloads, which need no compiled code. In user code the choice must match the compiler's. */
static bool counts_spans(const MethodInstance *method, const Arguments *arguments)
{
    return method->member.module->is_user_code || arguments->takes_spans;
}

static bool takes_params(const MethodInstance *method, const Arguments *arguments)
{
    TypeList parameters = method->signature.parameters;
    uint32_t last = parameters.count ? parameter_row(method, parameters.count - 1) : 0;
    if (!last || !type_inner(parameters.items[parameters.count - 1]))
        return false;
    return metadata_find_attribute(method_metadata(method), token_make(TABLE_PARAM, last), "System",
                                   "ParamArrayAttribute") ||
           (counts_spans(method, arguments) &&
            parameter_has(method, parameters.count - 1, "ParamCollectionAttribute"));
}

/* The type that the argument at `index` goes to. */
static const Type *parameter_for(const Choice *choice, uint32_t index)
{
    TypeList parameters = choice->method.signature.parameters;
    uint32_t position = choice->positions[index];
    return position < choice_fixed_count(choice)
               ? parameters.items[position]
               : type_inner(parameters.items[parameters.count - 1]);
}

/* The index of the named parameter; or the number of parameters if there is none. */
static uint32_t position_of_name(const MethodInstance *method, Span name)
{
    uint32_t position = 0;
    while (position < method->signature.parameters.count &&
           !span_equal(metadata_string(method_metadata(method), PARAM_NAME,
                                       parameter_row(method, position)),
                       name))
        position++;
    return position;
}

static bool place_arguments(Session *session, Choice *choice, const Arguments *arguments)
{
    uint32_t *positions = ARENA_NEW(&session->arena, uint32_t, arguments->count + 1);
    choice->positions = positions;
    for (uint32_t i = 0; i < arguments->count; i++) {
        bool is_named = arguments->labels && arguments->labels[i].size;
        positions[i] = is_named ? position_of_name(&choice->method, arguments->labels[i]) : i;
        if (choice_argument_for(choice, i, positions[i]) < i ||
            (positions[i] >= choice_fixed_count(choice) && (is_named || !choice->is_expanded)))
            return false;
    }
    for (uint32_t i = 0; i < choice_fixed_count(choice); i++) {
        bool is_missing = choice_argument_for(choice, arguments->count, i) == arguments->count;
        if (is_missing && !parameter_is_optional(&choice->method, i))
            return false;
        choice->lacks_arguments |= is_missing;
    }
    return true;
}

/* Inference. */

static bool has_same_shape(Session *session, const Type *a, const Type *b)
{
    if (a->arguments.count != b->arguments.count || !a->module || !b->module)
        return a->element == b->element && a->arguments.count == b->arguments.count && !a->module;
    Definition first = type_definition(session, a), second = type_definition(session, b);
    return first.module == second.module && first.row == second.row;
}

/* Null unless it is a string, a span or an array of one dimension. */
static const Type *item_of_contiguous(const Type *type)
{
    return type->element == ELEMENT_STRING                         ? type_primitive(ELEMENT_CHAR)
           : type->element == ELEMENT_VECTOR || type_is_span(type) ? type_inner(type)
                                                                   : NULL;
}

/* Infers type arguments. Of several candidates for one type parameter, keeps the type that the
 * others convert to. */
static void infer(Session *session, const Type *parameter, const Type *argument, TypeList inferred)
{
    if (!argument)
        return;
    if (parameter->element == ELEMENT_METHOD_VARIABLE && parameter->number < inferred.count) {
        const Type **known = &inferred.items[parameter->number];
        if (!*known || type_converts(session, *known, argument))
            *known = argument;
        return;
    }
    if (type_is_span(parameter))
        infer(session, type_inner(parameter), item_of_contiguous(argument), inferred);
    CLEANUP(vector_deinit) Types ancestors = {0};
    if (parameter->arguments.count)
        type_ancestors(session, argument, &ancestors);
    VECTOR_EACH (ancestor, &ancestors)
        if (has_same_shape(session, parameter, *ancestor)) {
            for (uint32_t i = 0; i < parameter->arguments.count; i++)
                infer(session, parameter->arguments.items[i], (*ancestor)->arguments.items[i],
                      inferred);
            return;
        }
}

/* A lambda tells something only once the types of its parameters are known, perhaps from another.
 */
static void infer_from_all(Session *session, const Choice *choice, const Arguments *arguments,
                           TypeList inferred)
{
    bool *is_done = ARENA_NEW(&session->arena, bool, arguments->count + 1);
    for (uint32_t i = 0; i < arguments->count; i++) {
        is_done[i] = !arguments->items[i].pending;
        infer(session, type_without_by_ref(parameter_for(choice, i)),
              value_static_type(&arguments->items[i]), inferred);
    }
    Inference inference = {session, inferred, infer};
    for (bool has_learnt = true; has_learnt;) {
        has_learnt = false;
        for (uint32_t i = 0; i < arguments->count; i++)
            if (!is_done[i])
                has_learnt |= is_done[i] =
                    pending_infer(arguments->items[i].pending,
                                  type_without_by_ref(parameter_for(choice, i)), &inference);
    }
}

static bool instantiate(Session *session, Choice *choice, const Arguments *arguments)
{
    uint32_t count = choice->method.signature.generic_count;
    TypeList types = arguments->types;
    if (!count || types.count) {
        if (types.count != count)
            return false;
    } else {
        types = type_list_create(&session->arena, MINIMUM(count, UINT16_MAX));
        infer_from_all(session, choice, arguments, types);
    }
    for (uint32_t i = 0; i < types.count; i++)
        if (!types.items[i])
            return false;
    const Member member = choice->method.member;
    if (count)
        choice->method = method_instantiate(session, &member, types);
    return !count || constraints_allow(session, member.module, member_token(&member),
                                       &(Generics){member.owner->arguments, types});
}

/* Choosing. */

static Passing passing_of(const Arguments *arguments, uint32_t index)
{
    return arguments->passings ? arguments->passings[index] : PASSING_VALUE;
}

static bool becomes_span(Session *session, const Type *from, const Type *to)
{
    if (!from || !type_is_span(to))
        return false;
    bool is_read_only = type_is(to, "System", "ReadOnlySpan`1");
    if (from->element == ELEMENT_STRING)
        return is_read_only && type_inner(to)->element == ELEMENT_CHAR;
    return (from->element == ELEMENT_VECTOR || (is_read_only && type_is_span(from))) &&
           (type_equal(type_inner(from), type_inner(to)) ||
            (is_read_only && !type_is_value(type_inner(from)) &&
             type_is_a(session, type_inner(from), type_inner(to))));
}

/* What an extension method is called on may be boxed, but is never converted to another value. */
static bool takes_argument(Session *session, const Choice *choice, const Arguments *arguments,
                           uint32_t index)
{
    const Value *argument = &arguments->items[index];
    const Type *type = value_static_type(argument), *parameter = parameter_for(choice, index);
    const Type *taken = type_without_by_ref(parameter);
    bool is_receiver = arguments->has_receiver && !index;
    if (passing_of(arguments, index) != PASSING_VALUE)
        return taken != parameter &&
               (type_equal(taken, type) ||
                (argument->pending && pending_is_declaration(argument->pending)));
    if (taken != parameter && !parameter_is_read_only(&choice->method, choice->positions[index]))
        return (is_receiver || !arguments->passings) && type_equal(taken, type);
    bool has_spans = counts_spans(&choice->method, arguments) || type_is_span(type);
    if (has_spans && becomes_span(session, type, taken))
        return true;
    if (!has_spans && argument->pending && type_is_span(taken))
        return false;
    if (is_receiver)
        return type_converts(session, type, taken) &&
               (!type_is_value(taken) || type_equal(type, taken));
    return value_converts(session, argument, taken);
}

static bool is_applicable(Session *session, Choice *choice, const Arguments *arguments)
{
    if (!place_arguments(session, choice, arguments) || !instantiate(session, choice, arguments))
        return false;
    for (uint32_t i = 0; i < arguments->count; i++)
        if (!takes_argument(session, choice, arguments, i))
            return false;
    return true;
}

/* Positive if the first is the better one for the argument, and negative if the second is. */
static int compare_targets(Session *session, const Value *argument, const Type *a, const Type *b)
{
    const Type *type = value_static_type(argument);
    if (!argument->pending && type_is_span(a) != type_is_span(b) && !type_equal(type, a) &&
        !type_equal(type, b))
        return type_is_span(a) - type_is_span(b);
    return conversion_compare(session, argument, a, b);
}

static bool is_variable(const Type *type)
{
    return type->element == ELEMENT_TYPE_VARIABLE || type->element == ELEMENT_METHOD_VARIABLE;
}

/* Positive if the first types are more specific as they were declared, as List<T> is than T. */
static int compare_specificity(TypeList a, TypeList b)
{
    bool is_more = false, is_less = false;
    for (uint32_t i = 0; i < a.count && i < b.count; i++) {
        const Type *first = type_without_by_ref(a.items[i]),
                   *second = type_without_by_ref(b.items[i]);
        int order = is_variable(first) || is_variable(second)
                        ? is_variable(second) - is_variable(first)
                        : compare_specificity(first->arguments, second->arguments);
        is_more |= order > 0;
        is_less |= order < 0;
    }
    return is_more - is_less;
}

static TypeList declared_parameters(Session *session, const MethodInstance *method)
{
    return signature_of_method(&session->arena, method->member.module, method->member.row,
                               &(Generics){0})
        .parameters;
}

/* Lower for the method that C# prefers: one that takes values to one with `in` parameters, and a
 * `params` span to a `params` array. */
static int passing_cost(const Choice *choice)
{
    TypeList parameters = choice->method.signature.parameters;
    int cost = choice->is_expanded && !type_is_span(parameters.items[parameters.count - 1]);
    for (uint32_t i = 0; i < parameters.count; i++)
        cost += parameters.items[i]->element == ELEMENT_BY_REF;
    return cost;
}

/* C#'s tie-breaking rules for overloads with the same parameter types. If none decides, the earlier
 * candidate wins, which belongs to the more derived type. */
static bool wins_tie(Session *session, const Choice *a, const Choice *b)
{
    const Signature *first = &a->method.signature, *second = &b->method.signature;
    if (a->lacks_arguments != b->lacks_arguments && a->is_expanded == b->is_expanded)
        return !a->lacks_arguments;
    if (!first->generic_count != !second->generic_count)
        return !first->generic_count;
    if (a->is_expanded != b->is_expanded)
        return !a->is_expanded;
    if (first->parameters.count != second->parameters.count)
        return (first->parameters.count < second->parameters.count) != a->is_expanded;
    int order = compare_specificity(declared_parameters(session, &a->method),
                                    declared_parameters(session, &b->method));
    order = order ? order : passing_cost(b) - passing_cost(a);
    return order ? order > 0 : a->index < b->index;
}

static bool is_better(Session *session, const Choice *a, const Choice *b,
                      const Arguments *arguments)
{
    bool is_ever_better = false, are_alike = true;
    for (uint32_t i = 0; i < arguments->count; i++) {
        const Type *first = type_without_by_ref(parameter_for(a, i));
        const Type *second = type_without_by_ref(parameter_for(b, i));
        int order = compare_targets(session, &arguments->items[i], first, second);
        if (order < 0)
            return false;
        is_ever_better |= order > 0;
        are_alike &= type_equal(first, second);
    }
    return is_ever_better || (are_alike && wins_tie(session, a, b));
}

typedef VECTOR(Choice) Choices;

/* An override only stands for the method that it overrides, and so hides no overload of a base. */
static void collect_applicable(Session *session, const Members *methods, const Arguments *arguments,
                               Choices *choices)
{
    const Type *hider = NULL;
    for (uint32_t i = 0; i < methods->count; i++) {
        const Member *member = &methods->items[i];
        if (hider && !type_equal(hider, member->owner) && type_is_a(session, hider, member->owner))
            continue;
        Choice normal = {method_instantiate(session, member, (TypeList){0}), i,
                         .is_expanded = false};
        Choice expanded = {normal.method, i, .is_expanded = true};
        if (is_applicable(session, &normal, arguments))
            VECTOR_PUSH(choices, normal);
        else if (takes_params(&expanded.method, arguments) &&
                 is_applicable(session, &expanded, arguments))
            VECTOR_PUSH(choices, expanded);
        else
            continue;
        if (!hider && !member_is_override(member))
            hider = member->owner;
    }
}

static int32_t priority_of(const MethodInstance *method)
{
    const Metadata *metadata = method_metadata(method);
    uint32_t row = metadata_find_attribute(metadata, member_token(&method->member),
                                           "System.Runtime.CompilerServices",
                                           "OverloadResolutionPriorityAttribute");
    Cursor arguments = serialised_arguments(metadata_blob(metadata, CUSTOM_ATTRIBUTE_VALUE, row));
    return row ? (int32_t)cursor_u32(&arguments) : 0;
}

/* Of one type's methods, only those of the highest priority compete. */
static bool is_outranked(const Choices *choices, const Choice *choice)
{
    VECTOR_EACH (other, choices)
        if (other != choice &&
            type_equal(other->method.member.owner, choice->method.member.owner) &&
            priority_of(&other->method) > priority_of(&choice->method))
            return true;
    return false;
}

Fit overload_choose_as_declared(Session *session, const Members *methods,
                                const Arguments *arguments, Choice *choice)
{
    CLEANUP(vector_deinit) Choices applicable = {0}, choices = {0};
    collect_applicable(session, methods, arguments, &applicable);
    VECTOR_EACH (candidate, &applicable)
        if (!is_outranked(&applicable, candidate))
            VECTOR_PUSH(&choices, *candidate);
    VECTOR_EACH (candidate, &choices) {
        bool is_best = true;
        VECTOR_EACH (other, &choices)
            is_best =
                is_best && (other == candidate || is_better(session, candidate, other, arguments));
        if (is_best) {
            *choice = *candidate;
            return FIT_ONE;
        }
    }
    return choices.count ? FIT_AMBIGUOUS : FIT_NONE;
}

Fit overload_choose(Session *session, const Members *methods, const Arguments *arguments,
                    Choice *choice)
{
    Fit fit = overload_choose_as_declared(session, methods, arguments, choice);
    if (fit || !methods->count)
        return fit;
    Arguments actual = *arguments;
    actual.takes_spans = true;
    if ((fit = overload_choose_as_declared(session, methods, &actual, choice)))
        return fit;
    actual.takes_spans = false;
    actual.passings = NULL;
    fit = overload_choose_as_declared(session, methods, &actual, choice);
    if (fit)
        return fit;
    actual.items = ARENA_NEW(&session->arena, Value, arguments->count + 1);
    for (uint32_t i = 0; i < arguments->count; i++)
        actual.items[i] = value_as_it_is(session, &arguments->items[i]);
    return overload_choose_as_declared(session, methods, &actual, choice);
}

bool overload_require(Session *session, Span name, const Members *methods,
                      const Arguments *arguments, Choice *choice, Error *error)
{
    Fit fit = overload_choose(session, methods, arguments, choice);
    if (fit == FIT_ONE)
        return true;
    CLEANUP(buffer_deinit) Buffer types = {0};
    for (uint32_t i = 0; i < arguments->count; i++) {
        buffer_text(&types, i ? ", " : "");
        if (arguments->labels && arguments->labels[i].size)
            buffer_format(&types, "%.*s: ", SPAN_ARGS(arguments->labels[i]));
        const Pending *pending = arguments->items[i].pending;
        if (!fit && pending && pending_problem(pending))
            return FAIL(error, "%s", pending_problem(pending));
        if (pending)
            buffer_text(&types, pending_description(pending));
        else
            type_spell(&types, value_static_type(&arguments->items[i]), true);
    }
    return FAIL(error, "%s overload of %.*s takes (%s)", fit ? "more than one" : "no",
                SPAN_ARGS(name), buffer_string(&types));
}
