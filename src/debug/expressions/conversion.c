#include "debug/expressions/conversion.h"

#include "debug/expressions/number.h"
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
        return !type_is_value(to) || type_nullable_of(to);
    if (type_nullable_of(to))
        return type_converts(session, type_without_nullable(from), type_nullable_of(to));
    if (element_is_number(from->element) && element_is_number(to->element))
        return element_widens(from->element, to->element);
    if (are_tuples_alike(from, to))
        return elements_convert(session, from, to);
    return type_is_value(to) ? type_equal(from, to)
                             : type_is_a(session, type_without_nullable(from), to);
}

static bool converts_by_itself(Session *session, const Value *value, const Type *from,
                               const Type *to)
{
    const Type *plain = type_without_nullable(to);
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
    const Type *const owners[] = {type_without_nullable(from), type_without_nullable(to)};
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
        int score = 1 + type_equal(from, taken) + type_equal(given, type_without_nullable(to));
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

static bool convert_tuple(const Context *context, Value *tuple, const Type *to, bool is_cast,
                          Error *error)
{
    uint32_t size = type_tuple_size(to);
    Value *elements = ARENA_NEW(&context->session->arena, Value, size);
    for (uint32_t i = 0; i < size; i++) {
        elements[i] = value_tuple_element(context->session, tuple, i);
        if (is_cast && !value_cast(context, &elements[i], type_tuple_element(to, i), error))
            return false;
    }
    return tuple_of_values(context, to, elements, tuple, error);
}

static bool convert(const Context *context, Value *value, const Type *to, bool is_cast,
                    Error *error)
{
    Session *session = context->session;
    const Type *from = value->type, *plain = type_without_nullable(to);
    if (value->kind < VALUE_NULL)
        return value->kind ? FAIL(error, "there is no value")
                           : FAIL(error, "the value is %s", value_state_word(value));
    bool is_implicit = converts_by_itself(session, value, from, to);
    bool is_numeric = value->kind == VALUE_SCALAR && value->element != ELEMENT_BOOLEAN &&
                      (element_is_number(plain->element) || type_enum_element(session, plain));
    Method method;
    if (is_numeric && (is_implicit || is_cast)) {
        if (!type_equal(from, plain) && !convert_scalar(session, value, plain, error))
            return false;
    } else if (are_tuples_alike(from, plain) && !type_equal(from, plain)) {
        if (!convert_tuple(context, value, plain, is_cast, error))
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

const Type *primitive_for_operators(Session *session, const Value *object)
{
    CLEANUP(vector_deinit) Members members = {0};
    if (object->kind == VALUE_OBJECT)
        members_all(session, object->type, MEMBER_METHOD, SPAN("op_Implicit"), &members);
    const Type *best = NULL;
    VECTOR_EACH (member, &members) {
        const Type *given = method_instantiate(session, member, (TypeList){0}).signature.result;
        if (type_keyword(given) && (!best || type_converts(session, given, best)))
            best = given;
    }
    return best;
}

bool tuple_of_values(const Context *context, const Type *type, const Value *values, Value *tuple,
                     Error *error)
{
    if (!value_new_blank(context, type, tuple, error))
        return false;
    for (uint32_t i = 0; i < type_tuple_size(type); i++) {
        Value element = values[i];
        if (!value_convert(context, &element, type_tuple_element(type, i), error))
            return false;
        Value slot = value_tuple_element(context->session, tuple, i);
        if (!value_assign(context, &slot, &element, error))
            return false;
    }
    return true;
}
