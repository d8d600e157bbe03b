#include "debug/expression/conversion.h"

#include "debug/expression/number.h"
#include "debug/value/invoke.h"
#include "debug/value/type_text.h"

static const Type *without_nullable(const Type *type)
{
    return type_nullable_of(type) ? type_nullable_of(type) : type;
}

bool type_converts(Session *session, const Type *from, const Type *to)
{
    if (!from)
        return !type_is_value(to) || type_nullable_of(to);
    if (type_nullable_of(to))
        return type_converts(session, without_nullable(from), type_nullable_of(to));
    if (element_is_number(from->element) && element_is_number(to->element))
        return element_widens(from->element, to->element);
    return type_is_value(to) ? type_equal(from, to)
                             : type_is_a(session, without_nullable(from), to);
}

static bool converts_by_itself(Session *session, const Value *value, const Type *from,
                               const Type *to)
{
    const Type *plain = without_nullable(to);
    if (value->is_constant && value_is_number(value) && type_equal(from, value->type) &&
        (number_widens(value, plain->element) ||
         (element_is_integer(value->element) && !value->bits && type_enum_element(session, plain))))
        return true;
    return type_converts(session, from, to);
}

/* An operator that takes exactly this type, or gives exactly that one, is better than others. */
static bool find_operator(Session *session, const Value *value, const Type *from, const Type *to,
                          bool is_cast, Method *best)
{
    CLEANUP(vector_deinit) Members members = {0};
    const Type *const owners[] = {without_nullable(from), without_nullable(to)};
    for (size_t i = 0; i < COUNT_OF(owners); i++)
        for (int explicitly = 0; explicitly <= is_cast && !type_keyword(owners[i]); explicitly++)
            members_all(session, owners[i], MEMBER_METHOD,
                        explicitly ? SPAN("op_Explicit") : SPAN("op_Implicit"), &members);
    int best_score = 0;
    VECTOR_EACH (member, &members) {
        Method method = method_instantiate(session, member, (TypeList){0});
        const Type *given = method.signature.result;
        const Type *taken = type_without_by_ref(method.signature.parameters.items[0]);
        if (method.signature.parameters.count != 1 || type_is_by_ref_like(session, given) ||
            !converts_by_itself(session, value, from, taken) || !type_converts(session, given, to))
            continue;
        int score = 1 + type_equal(from, taken) + type_equal(given, without_nullable(to));
        if (score > best_score) {
            best_score = score;
            *best = method;
        }
    }
    return best_score;
}

bool value_converts(Session *session, const Value *value, const Type *to)
{
    const Type *from = value_static_type(value);
    Method ignored;
    return converts_by_itself(session, value, from, to) ||
           find_operator(session, value, from, to, false, &ignored);
}

static bool convert_scalar(Session *session, Value *value, const Type *to, Error *error)
{
    ElementType of_enum = type_enum_element(session, to);
    if (!number_convert(value, of_enum ? of_enum : to->element, value, error))
        return false;
    *value = value_as_enum(session, *value, to);
    return true;
}

static bool convert(const Context *context, Value *value, const Type *to, bool is_cast,
                    Error *error)
{
    Session *session = context->session;
    const Type *from = value->type, *plain = without_nullable(to);
    if (value->kind < VALUE_NULL)
        return FAIL(error, value->kind ? "there is no value" : "the value is unavailable");
    bool is_implicit = converts_by_itself(session, value, from, to);
    bool is_numeric = value->kind == VALUE_SCALAR && value->element != ELEMENT_BOOLEAN &&
                      (element_is_number(plain->element) || type_enum_element(session, plain));
    Method method;
    if (is_numeric && (is_implicit || is_cast)) {
        if (!type_equal(from, plain) && !convert_scalar(session, value, plain, error))
            return false;
    } else if (!is_implicit) {
        if (!find_operator(session, value, from, to, is_cast, &method))
            return FAIL(error, "cannot convert %s to %s%s", type_text(&session->arena, from),
                        type_text(&session->arena, to), is_numeric ? " without a cast" : "");
        Value argument = *value;
        if (!convert(context, &argument, type_without_by_ref(method.signature.parameters.items[0]),
                     false, error) ||
            !invoke(context, &method, NULL, &argument, value, error) ||
            !convert(context, value, to, false, error))
            return false;
    }
    value->declared = to;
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
    return convert(context, value, to, true, error);
}
