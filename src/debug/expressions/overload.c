#include "debug/expressions/overload.h"

#include "debug/expressions/conversion.h"
#include "debug/expressions/number.h"
#include "debug/values/access.h"
#include "debug/values/type_text.h"
#include "format/metadata/flags.h"

static const Metadata *metadata_of(const Method *method)
{
    return debug_module_metadata(method->member.module);
}

static uint32_t parameter_row(const Method *method, uint32_t index)
{
    return metadata_parameter(metadata_of(method), method->member.row, index + 1);
}

static bool parameter_has(const Method *method, uint32_t index, const char *attribute)
{
    return metadata_find_attribute(metadata_of(method),
                                   token_make(TABLE_PARAM, parameter_row(method, index)),
                                   "System.Runtime.CompilerServices", attribute);
}

static bool is_optional(const Method *method, uint32_t index)
{
    return metadata_number(metadata_of(method), PARAM_FLAGS, parameter_row(method, index)) &
           PARAM_OPTIONAL;
}

/* Whether a by-ref parameter is `in` or `ref readonly`. */
static bool is_read_only(const Method *method, uint32_t index)
{
    return metadata_number(metadata_of(method), PARAM_FLAGS, parameter_row(method, index)) &
               PARAM_IN &&
           (parameter_has(method, index, "IsReadOnlyAttribute") ||
            parameter_has(method, index, "RequiresLocationAttribute"));
}

static bool takes_params(const Method *method)
{
    TypeList parameters = method->signature.parameters;
    uint32_t last = parameters.count ? parameter_row(method, parameters.count - 1) : 0;
    return last && parameters.items[parameters.count - 1]->element == ELEMENT_VECTOR &&
           metadata_find_attribute(metadata_of(method), token_make(TABLE_PARAM, last), "System",
                                   "ParamArrayAttribute");
}

static uint32_t fixed_count(const Choice *choice)
{
    return choice->method.signature.parameters.count - choice->is_expanded;
}

/* The type that the argument at `index` goes to. */
static const Type *parameter_for(const Choice *choice, uint32_t index)
{
    TypeList parameters = choice->method.signature.parameters;
    uint32_t position = choice->positions[index];
    return position < fixed_count(choice) ? parameters.items[position]
                                          : type_inner(parameters.items[parameters.count - 1]);
}

/* The index of the first argument that goes to a parameter; or their count. */
static uint32_t argument_for(const Choice *choice, uint32_t count, uint32_t position)
{
    uint32_t index = 0;
    while (index < count && choice->positions[index] != position)
        index++;
    return index;
}

/* The number of parameters, if none has that name. */
static uint32_t position_of_name(const Method *method, Span name)
{
    uint32_t position = 0;
    while (position < method->signature.parameters.count &&
           !span_equal(
               metadata_string(metadata_of(method), PARAM_NAME, parameter_row(method, position)),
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
        if (argument_for(choice, i, positions[i]) < i ||
            (positions[i] >= fixed_count(choice) && (is_named || !choice->is_expanded)))
            return false;
    }
    for (uint32_t i = 0; i < fixed_count(choice); i++)
        if (argument_for(choice, arguments->count, i) == arguments->count &&
            !is_optional(&choice->method, i))
            return false;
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

/* Of several types for one variable, it keeps the one that the others convert to. */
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

static bool instantiate(Session *session, Choice *choice, const Arguments *arguments)
{
    uint32_t count = choice->method.signature.generic_count;
    TypeList types = arguments->types;
    if (!count || types.count) {
        if (types.count != count)
            return false;
    } else {
        types = type_list_create(&session->arena, MINIMUM(count, UINT16_MAX));
        for (uint32_t i = 0; i < arguments->count; i++)
            infer(session, type_without_by_ref(parameter_for(choice, i)),
                  value_static_type(&arguments->items[i]), types);
    }
    for (uint32_t i = 0; i < types.count; i++)
        if (!types.items[i])
            return false;
    if (count)
        choice->method = method_instantiate(session, &choice->method.member, types);
    return true;
}

/* Choosing. */

static bool is_applicable(Session *session, Choice *choice, const Arguments *arguments)
{
    if (!place_arguments(session, choice, arguments) || !instantiate(session, choice, arguments))
        return false;
    for (uint32_t i = 0; i < arguments->count; i++) {
        const Type *parameter = parameter_for(choice, i);
        if (parameter->element == ELEMENT_BY_REF
                ? !type_equal(type_inner(parameter), value_static_type(&arguments->items[i]))
                : !value_converts(session, &arguments->items[i], parameter))
            return false;
    }
    return true;
}

/* Positive if the first is the better one for the argument, and negative if the second is. */
static int compare_targets(Session *session, const Value *argument, const Type *a, const Type *b)
{
    const Type *type = value_static_type(argument);
    if (type_equal(a, b) || type_equal(type, a) || type_equal(type, b))
        return type_equal(type, a) - type_equal(type, b);
    int order = type_converts(session, a, b) - type_converts(session, b, a);
    if (order || !element_is_integer(a->element) || !element_is_integer(b->element))
        return order;
    return element_is_signed(a->element) - element_is_signed(b->element);
}

/* Where two take the same types, the plainer one wins; and then the one that came first, which is
 * the more derived type's. */
static bool wins_tie(const Choice *a, const Choice *b)
{
    const Signature *first = &a->method.signature, *second = &b->method.signature;
    if (!first->generic_count != !second->generic_count)
        return !first->generic_count;
    if (a->is_expanded != b->is_expanded)
        return !a->is_expanded;
    if (first->parameters.count != second->parameters.count)
        return (first->parameters.count < second->parameters.count) != a->is_expanded;
    return a->index < b->index;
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
    return is_ever_better || (are_alike && wins_tie(a, b));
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
        else if (takes_params(&expanded.method) && is_applicable(session, &expanded, arguments))
            VECTOR_PUSH(choices, expanded);
        else
            continue;
        if (!hider && !member_is_override(member))
            hider = member->owner;
    }
}

static Fit choose(Session *session, const Members *methods, const Arguments *arguments,
                  Choice *choice)
{
    CLEANUP(vector_deinit) Choices choices = {0};
    collect_applicable(session, methods, arguments, &choices);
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
    Fit fit = choose(session, methods, arguments, choice);
    if (fit || !methods->count)
        return fit;
    Arguments actual = *arguments;
    actual.items = ARENA_NEW(&session->arena, Value, arguments->count + 1);
    for (uint32_t i = 0; i < arguments->count; i++) {
        actual.items[i] = arguments->items[i];
        if (actual.items[i].type)
            actual.items[i].declared = NULL;
    }
    return choose(session, methods, &actual, choice);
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
        type_spell(&types, value_static_type(&arguments->items[i]), true);
    }
    return FAIL(error, "%s overload of %.*s takes (%s)", fit ? "more than one" : "no",
                SPAN_ARGS(name), buffer_string(&types));
}

/* Calling. */

bool array_of_values(const Context *context, const Type *element, const Value *values,
                     uint32_t count, Value *array, Error *error)
{
    if (!value_new_array(context, element, count, array, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        Value item = values[i], slot = value_element(context->session, array, i);
        if (!value_convert(context, &item, element, error) ||
            !value_assign(context, &slot, &item, error))
            return false;
    }
    return true;
}

static bool default_argument(const Context *context, const Method *method, uint32_t index,
                             Value *value, Error *error)
{
    const Metadata *metadata = metadata_of(method);
    const Type *type = type_without_by_ref(method->signature.parameters.items[index]);
    Token parameter = token_make(TABLE_PARAM, parameter_row(method, index));
    *value = value_of_declared_constant(context->session, metadata, parameter, type);
    return value->kind > VALUE_NULL ? value_cast(context, value, type, error)
                                    : value_default(context, type, value, error);
}

/* VB passes a variable by reference without a word to say so. */
static bool check_assigns_nothing(const Method *method, Error *error)
{
    TypeList parameters = method->signature.parameters;
    for (uint32_t i = 0; i < parameters.count; i++)
        if (parameters.items[i]->element == ELEMENT_BY_REF && !is_read_only(method, i))
            return FAIL(error, "%.*s could assign to its argument, and " NEVER_ASSIGNS,
                        SPAN_ARGS(method->member.name));
    return true;
}

Value *overload_bind(const Context *context, const Choice *choice, const Arguments *arguments,
                     Error *error)
{
    TypeList parameters = choice->method.signature.parameters;
    uint32_t fixed = fixed_count(choice), given = MINIMUM(arguments->count, fixed);
    if (context->never_assigns && !check_assigns_nothing(&choice->method, error))
        return NULL;
    Value *values = ARENA_NEW(&context->session->arena, Value, fixed + 1);
    for (uint32_t i = 0; i < fixed; i++) {
        const Type *parameter = parameters.items[i];
        uint32_t index = argument_for(choice, arguments->count, i);
        if (index < arguments->count)
            values[i] = arguments->items[index];
        if (!(index < arguments->count
                  ? parameter->element == ELEMENT_BY_REF ||
                        value_convert(context, &values[i], parameter, error)
                  : default_argument(context, &choice->method, i, &values[i], error)))
            return NULL;
    }
    return !choice->is_expanded || array_of_values(context, type_inner(parameters.items[fixed]),
                                                   arguments->items + given,
                                                   arguments->count - given, &values[fixed], error)
               ? values
               : NULL;
}

bool overload_call(const Context *context, const Choice *choice, const Value *self,
                   const Arguments *arguments, Value *result, Error *error)
{
    const Value *values = overload_bind(context, choice, arguments, error);
    return values &&
           invoke(context, &choice->method, member_is_static(&choice->method.member) ? NULL : self,
                  values, result, error);
}
