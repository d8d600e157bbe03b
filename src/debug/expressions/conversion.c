#include "debug/expressions/conversion.h"

#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/forks.h"
#include "debug/expressions/number.h"
#include "debug/expressions/overload.h"
#include "debug/expressions/parameters.h"
#include "debug/expressions/pending.h"
#include "debug/expressions/tuples.h"
#include "debug/expressions/type_parameters.h"
#include "debug/expressions/user_conversion.h"
#include "debug/session/session_private.h"
#include "debug/values/access.h"
#include "debug/values/type_text.h"

const Type *type_nullable(Session *session, const Type *type)
{
    if (!type_is_value(type) || type_nullable_of(type) || type->element == ELEMENT_POINTER ||
        type->element == ELEMENT_VOID)
        return type;
    TypeList inner = type_list_create(&session->arena, 1);
    inner.items[0] = type;
    const Type *nullable =
        type_of_definition(session, definition_in_core(session, "System", "Nullable`1"), inner);
    return nullable ? nullable : type;
}

Value value_as_it_is(Session *session, const Value *value)
{
    Value actual = *value;
    actual.type = type_as_argument(session, value->type);
    actual.declared = value->type ? NULL : type_as_argument(session, value->declared);
    return actual;
}

/* Which conversions there are. */

static bool are_tuples_alike(const Type *a, const Type *b)
{
    return type_tuple_size(a) && type_tuple_size(a) == type_tuple_size(b);
}

static bool elements_convert(Session *session, const Type *from, const Type *to)
{
    for (uint32_t i = 0; i < type_tuple_size(from); i++)
        if (!type_converts(session, type_tuple_element(from, i), type_tuple_element(to, i)))
            return false;
    return true;
}

bool type_converts(Session *session, const Type *from, const Type *to)
{
    if (!from)
        return !type_is_plain_value(to) || to->element == ELEMENT_POINTER;
    if (type_nullable_of(to) && !to->parameter)
        return type_converts(session, type_without_nullable(from), type_nullable_of(to));
    if (from->element == ELEMENT_POINTER || to->element == ELEMENT_POINTER)
        return type_equal(from, to) ||
               (from->element == to->element && type_inner(to)->element == ELEMENT_VOID);
    if (from->parameter)
        return type_parameter_is_a(session, from, to);
    if (element_is_number(from->element) && element_is_number(to->element))
        return element_widens(from->element, to->element);
    if (to->element == ELEMENT_STRING) /* It is sealed, so no ancestors need be listed. */
        return from->element == ELEMENT_STRING;
    if (are_tuples_alike(from, to))
        return elements_convert(session, from, to);
    return type_is_value(to) ? type_equal(from, to) || type_equal(from, type_nullable_of(to))
                             : type_is_a(session, type_without_nullable(from), to);
}

bool value_converts_by_itself(Session *session, const Value *value, const Type *to)
{
    if (value->pending)
        return pending_converts(value->pending, to);
    const Type *from = value_static_type(value), *plain = type_without_nullable(to);
    if (value->is_constant && value_is_number(value) && type_equal(from, value->type) &&
        (number_widens(value, plain->element) ||
         (element_is_integer(value->element) && value->element != ELEMENT_CHAR && !value->bits &&
          type_enum_element(session, plain))))
        return true;
    return type_converts(session, from, to);
}

/* An ambiguous conversion counts too: C# refuses the call, and does not look for another. */
bool value_converts(Session *session, const Value *value, const Type *to)
{
    UserConversion ignored;
    return value_converts_by_itself(session, value, to) ||
           (!value->pending && user_conversion_find(session, value, to, false, &ignored));
}

int conversion_compare(Session *session, const Value *argument, const Type *a, const Type *b)
{
    const Type *type = value_static_type(argument);
    int preference = argument->pending ? pending_compare(argument->pending, a, b) : 0;
    if (preference)
        return preference;
    if (type_equal(a, b) || type_equal(type, a) || type_equal(type, b))
        return type_equal(type, a) - type_equal(type, b);
    int order = value_converts(session, &(Value){.declared = a}, b) -
                value_converts(session, &(Value){.declared = b}, a);
    ElementType first = type_without_nullable(a)->element,
                second = type_without_nullable(b)->element;
    if (order || !element_is_integer(first) || !element_is_integer(second) ||
        first == ELEMENT_CHAR || second == ELEMENT_CHAR)
        return order;
    return element_is_signed(first) - element_is_signed(second);
}

ElementType numeric_element(Session *session, const Type *type)
{
    return type && element_is_number(type->element) ? type->element
                                                    : type_enum_element(session, type);
}

static bool is_pointer(const Type *type)
{
    return type && type->element == ELEMENT_POINTER;
}

static bool is_pointer_or_integer(const Type *type)
{
    return is_pointer(type) || (type && element_is_integer(type->element));
}

/* Whether a cast is built in, and so needs no user-defined operator. */
static bool casts_by_itself(Session *session, const Type *from, const Type *to)
{
    const Type *source = type_for_members(session, type_without_nullable(from));
    const Type *target = type_without_nullable(to);
    if (is_pointer(source) || is_pointer(target))
        return is_pointer_or_integer(source) && is_pointer_or_integer(target);
    if (!source || type_is_value(source))
        return source && (type_equal(source, target) || are_tuples_alike(source, target) ||
                          (numeric_element(session, source) && numeric_element(session, target)));
    return type_is_a(session, target, source) || type_is_interface(session, source) ||
           type_is_interface(session, target) || (type_is_array(source) && type_is_array(target));
}

/* What the runtime allows. */

/* The runtime treats arrays of integers or enums as compatible if their elements have one size. */
static bool are_integers_alike(Session *session, const Type *a, const Type *b)
{
    ElementType first = numeric_element(session, a), second = numeric_element(session, b);
    return element_is_integer(first) && element_is_integer(second) && first != ELEMENT_CHAR &&
           second != ELEMENT_CHAR && element_size(first) == element_size(second);
}

bool value_is_instance(Session *session, const Value *value, const Type *type)
{
    const Type *actual = value->type;
    type = type_without_nullable(type);
    if (type_is_array(actual) && !type_is_array(value->declared) &&
        are_integers_alike(session, type_inner(actual), type_inner(type)))
        actual = type_around(&session->arena, actual->element, type_inner(type), actual->number);
    return type_is_a(session, actual, type);
}

/* A box unboxes only to the type it holds, except that an enum and its underlying type are
 * interchangeable. */
static bool check_holds(Session *session, const Value *value, const Type *to, Error *error)
{
    ElementType element = numeric_element(session, to);
    return value_is_instance(session, value, to) ||
           (element && element == numeric_element(session, value->type)) ||
           FAIL(error, "cannot cast the %s in this %s to %s",
                type_text(&session->arena, value->type),
                type_text(&session->arena, value->declared), type_text(&session->arena, to));
}

/* Converting. */

static bool convert_scalar(const Context *context, Value *value, const Type *to, Error *error)
{
    ElementType element = numeric_element(context->session, to);
    bool is_constant = value->is_constant;
    if (context->is_checked && !number_fits(value, element))
        return FAIL(error, "the result overflows");
    /* The compiler folds such a constant to another number than the runtime would give. */
    if (is_constant && !element_is_integer(value->element) && !number_fits(value, element))
        return FAIL(error, "the constant does not fit in the type %s",
                    type_text(&context->session->arena, to));
    if (!number_convert(value, element, value, error))
        return false;
    *value = value_as_enum(context->session, *value, to);
    value->is_constant = is_constant;
    return true;
}

/* A pointer of another type has no handle, and so cannot be followed by the runtime. */
static bool convert_pointer(const Context *context, Value *value, const Type *to, Error *error)
{
    if (type_equal(value->type, to))
        return true;
    *value = is_pointer(to)
                 ? (Value){VALUE_SCALAR, to, .element = ELEMENT_POINTER, .bits = value->bits}
                 : value_scalar(ELEMENT_U, value->bits);
    return is_pointer(to) || convert_scalar(context, value, to, error);
}

/* Whether a constant is converted at once, even where only types are wanted. */
static bool can_fold(const Value *value, const Type *to)
{
    return value->is_constant && type_keyword(value->type) && type_keyword(to);
}

/* Applies a built-in conversion, which the caller knows to exist. */
static bool convert_by_itself(const Context *context, Value *value, const Type *to, Error *error)
{
    Session *session = context->session;
    const Type *from = value_static_type(value), *plain = type_without_nullable(to);
    if (context->emitter && !can_fold(value, to))
        return type_equal(from, to) || emit_conversion(context, value, to, error);
    if (is_pointer(to) || is_pointer(from))
        return convert_pointer(context, value, plain, error);
    if (value->kind == VALUE_NULL)
        return !type_is_plain_value(to) ||
               FAIL(error, "cannot convert null to %s", type_text(&session->arena, to));
    if (!type_is_value(from) && !check_holds(session, value, to, error))
        return false;
    if (value->kind == VALUE_SCALAR && type_is_value(from) != type_is_value(to)) {
        value->handle = NULL; /* Its next box is a new object. */
        value->simulated = NULL;
    }
    if (type_equal(value->type, plain))
        return true;
    if (value->kind == VALUE_SCALAR && numeric_element(session, plain))
        return convert_scalar(context, value, plain, error);
    return !are_tuples_alike(value->type, plain) || tuple_convert(context, value, plain, error);
}

static void redeclare(Session *session, Value *value, const Type *type)
{
    value->declared = type;
    value->is_constant &= value->kind == VALUE_STRING || type->element == ELEMENT_BOOLEAN ||
                          numeric_element(session, type);
}

static bool call_operator(const Context *context, Value *value, const UserConversion *conversion,
                          const Type *to, Error *error)
{
    MethodInstance method = operator_in_context(context, &conversion->method);
    const Type *taken = type_without_by_ref(method.signature.parameters.items[0]);
    Value argument = *value;
    argument.variable = NULL;
    return convert_by_itself(context, &argument, taken, error) &&
           call_method(context, &method, NULL, &argument, value, error) &&
           convert_by_itself(context, value, to, error);
}

static bool convert_by_operator(const Context *context, Value *value,
                                const UserConversion *conversion, const Type *to, Error *error)
{
    if (!conversion->is_lifted || !context->emitter)
        return (conversion->is_lifted && value->kind == VALUE_NULL) ||
               call_operator(context, value, conversion, to, error);
    Value result = join_begin(context, to), present = emit_is_present(context, value);
    Fork fork;
    fork_if(context, &present, true, &fork);
    if (!call_operator(context, value, conversion, to, error))
        return false;
    join_put(context, &result, *value);
    fork_end(context, &fork);
    *value = result;
    return true;
}

static bool fail_to_convert(Session *session, const Value *value, const Type *to, Fit fit,
                            Error *error)
{
    const Type *from = value_static_type(value);
    const char *source = type_text(&session->arena, from), *target = type_text(&session->arena, to);
    if (fit == FIT_AMBIGUOUS)
        return FAIL(error, "more than one operator converts %s to %s", source, target);
    return FAIL(error, "cannot convert %s to %s%s", source, target,
                casts_by_itself(session, from, to) ? " without a cast" : "");
}

static bool convert(const Context *context, Value *value, const Type *to, bool is_cast,
                    Error *error)
{
    Session *session = context->session;
    if (value->pending)
        return pending_realise(context, value, to, error);
    if (context->only_types && !context->emitter && !can_fold(value, to)) {
        if (type_is_by_ref_like(session, to) && !type_equal(value_static_type(value), to))
            context_note_compiling(context);
        *value = value_sketched(to);
        return true;
    }
    if (value->kind < VALUE_NULL && !value->operand)
        return value->kind || context->emitter
                   ? FAIL(error, "there is no value")
                   : FAIL(error, "the value is %s", value_state_word(value));
    const Value readings[] = {*value, value_as_it_is(session, value)};
    Fit fit = FIT_NONE;
    for (size_t i = 0; i < COUNT_OF(readings) && !fit; i++) {
        UserConversion conversion;
        *value = readings[i];
        bool is_own = value_converts_by_itself(session, value, to) ||
                      (is_cast && casts_by_itself(session, value_static_type(value), to));
        fit = is_own ? FIT_ONE : user_conversion_find(session, value, to, is_cast, &conversion);
        if (fit == FIT_ONE &&
            !(is_own ? convert_by_itself(context, value, to, error)
                     : convert_by_operator(context, value, &conversion, to, error)))
            return false;
    }
    if (fit != FIT_ONE)
        return fail_to_convert(session, value, to, fit, error);
    redeclare(session, value, to);
    return true;
}

bool value_convert(const Context *context, Value *value, const Type *to, Error *error)
{
    return convert(context, value, to, false, error);
}

bool value_cast(const Context *context, Value *value, const Type *to, Error *error)
{
    value->variable = NULL;
    value->setter = NULL;
    value->binding = NULL;
    return convert(context, value, to, true, error);
}

bool value_of_default(const Context *context, const Type *type, Value *value, Error *error)
{
    if (type_is_by_ref_like(context->session, type))
        context_note_compiling(context);
    if (context->only_types && !type_keyword(type))
        *value = emit_default(context, type);
    else if (is_pointer(type))
        *value = (Value){VALUE_SCALAR, type, .element = ELEMENT_POINTER};
    else if (!value_default(context, type, value, error))
        return false;
    value->declared = type;
    value->is_constant = value->kind == VALUE_SCALAR && !type->parameter && !is_pointer(type);
    return true;
}

const Type *best_common_type(Session *session, const Value *values, uint32_t count)
{
    const Type *widest = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const Type *type = value_static_type(&values[i]);
        if (type && (!widest || value_converts(session, &(Value){.declared = widest}, type)))
            widest = type;
    }
    return widest;
}

const Type *type_of_items(Session *session, const Type *type)
{
    if (type_is_array(type) || type_is_span(type))
        return type_inner(type);
    CLEANUP(vector_deinit) Types ancestors = {0};
    if (type && type->element != ELEMENT_METHOD_VARIABLE)
        type_ancestors(session, type, &ancestors);
    const Type *found = NULL;
    VECTOR_EACH (ancestor, &ancestors) {
        if (type_is(*ancestor, "System.Collections.Generic", "IEnumerable`1"))
            return type_inner(*ancestor);
        if (type_is(*ancestor, "System.Collections", "IEnumerable"))
            found = type_primitive(ELEMENT_OBJECT);
    }
    return found;
}
