#include "debug/expressions/user_conversion.h"

#include "debug/expressions/conversion.h"
#include "debug/expressions/type_parameters.h"
#include "debug/session/session_private.h"

typedef struct ConversionSearch {
    Session *session;
    const Value *value;
    const Type *from, *to;
    bool is_cast;
    VECTOR(UserConversion) found;
} ConversionSearch;

static void search_deinit(ConversionSearch *search)
{
    vector_deinit(&search->found);
}

static bool encompasses(Session *session, const Type *outer, const Type *inner)
{
    return !type_is_interface(session, outer) && !type_is_interface(session, inner) &&
           type_converts(session, inner, outer);
}

/* A constant is also within any type that it fits. */
static bool encompasses_value(const ConversionSearch *search, const Type *type)
{
    return !type_is_interface(search->session, type) &&
           !type_is_interface(search->session, search->from) &&
           value_converts_by_itself(search->session, search->value, type);
}

static bool leads_there(const ConversionSearch *search, const Type *from, const Type *to)
{
    Session *session = search->session;
    bool takes = encompasses_value(search, from) ||
                 (search->is_cast && search->from && encompasses(session, search->from, from));
    return takes && (encompasses(session, search->to, to) ||
                     (search->is_cast && encompasses(session, to, search->to)));
}

/* A cast may open a nullable before it converts, and wrap the result in another. */
static bool leads_there_unwrapped(const ConversionSearch *search, const Type *from, const Type *to)
{
    Session *session = search->session;
    return search->is_cast &&
           leads_there(search, type_nullable_of(search->from) ? type_nullable(session, from) : from,
                       type_nullable_of(search->to) ? type_nullable(session, to) : to);
}

static void consider(ConversionSearch *search, const Member *member)
{
    Session *session = search->session;
    MethodInstance method = method_instantiate(session, member, (TypeList){0});
    if (method.signature.parameters.count != 1)
        return;
    const Type *from = type_without_by_ref(method.signature.parameters.items[0]);
    const Type *to = method.signature.result;
    bool opens = type_nullable_of(search->from) && type_is_plain_value(from);
    bool lifts = opens && !type_is_plain_value(search->to);
    UserConversion conversion = {
        method, opens ? type_nullable(session, from) : from,
        lifts || type_nullable_of(search->to) ? type_nullable(session, to) : to, lifts};
    if (leads_there(search, from, to) || leads_there_unwrapped(search, from, to) ||
        (lifts && leads_there(search, conversion.from, conversion.to)))
        VECTOR_PUSH(&search->found, conversion);
}

static bool is_listed(const Members *members, const Member *member)
{
    for (const Member *each = members->items; each < member; each++)
        if (each->row == member->row && type_equal(each->owner, member->owner))
            return true;
    return false;
}

/* The conversions of decimal and the other numbers are the language's own. */
static void add_operators(const ConversionSearch *search, const Type *type, bool with_bases,
                          Members *members)
{
    type = type_for_members(search->session, type_without_nullable(type));
    if (!type || (type_keyword(type) && type->element != ELEMENT_STRING))
        return;
    for (int explicitly = 0; explicitly <= search->is_cast; explicitly++)
        (with_bases ? members_all : members_declared)(
            search->session, type, MEMBER_METHOD,
            explicitly ? SPAN("op_Explicit") : SPAN("op_Implicit"), members);
}

/* The type that all the others convert to; or for `narrowest`, that converts to all of them. Null
 * if there is none. */
static const Type *extreme(Session *session, const Types *types, bool narrowest)
{
    VECTOR_EACH (type, types) {
        bool is_extreme = true;
        VECTOR_EACH (other, types)
            is_extreme &= narrowest ? encompasses(session, *other, *type)
                                    : encompasses(session, *type, *other);
        if (is_extreme)
            return *type;
    }
    return NULL;
}

static const Type *most_specific_source(const ConversionSearch *search)
{
    CLEANUP(vector_deinit) Types all = {0}, wider = {0};
    VECTOR_EACH (each, &search->found) {
        if (type_equal(each->from, search->from))
            return each->from;
        VECTOR_PUSH(&all, each->from);
        if (encompasses_value(search, each->from))
            VECTOR_PUSH(&wider, each->from);
    }
    return extreme(search->session, wider.count ? &wider : &all, wider.count);
}

static const Type *most_specific_target(const ConversionSearch *search)
{
    CLEANUP(vector_deinit) Types all = {0}, narrower = {0};
    VECTOR_EACH (each, &search->found) {
        if (type_equal(each->to, search->to))
            return each->to;
        VECTOR_PUSH(&all, each->to);
        if (encompasses(search->session, search->to, each->to))
            VECTOR_PUSH(&narrower, each->to);
    }
    return extreme(search->session, narrower.count ? &narrower : &all, !narrower.count);
}

/* How many of its two types had to be made nullable. The operator with the fewest wins. */
static int lifting_of(const UserConversion *conversion)
{
    const Signature *signature = &conversion->method.signature;
    return !type_equal(conversion->from, type_without_by_ref(signature->parameters.items[0])) +
           !type_equal(conversion->to, signature->result);
}

static Fit choose(const ConversionSearch *search, UserConversion *conversion)
{
    const Type *from = most_specific_source(search), *to = most_specific_target(search);
    for (int lifting = 0; lifting <= 2; lifting++) {
        unsigned count = 0;
        VECTOR_EACH (each, &search->found)
            if (type_equal(each->from, from) && type_equal(each->to, to) &&
                lifting_of(each) == lifting && !count++)
                *conversion = *each;
        if (count)
            return count == 1 ? FIT_ONE : FIT_AMBIGUOUS;
    }
    return FIT_AMBIGUOUS;
}

Fit user_conversion_find(Session *session, const Value *value, const Type *to, bool is_cast,
                         UserConversion *conversion)
{
    CLEANUP(search_deinit)
    ConversionSearch search = {session, value, value_static_type(value), to, .is_cast = is_cast};
    CLEANUP(vector_deinit) Members members = {0};
    add_operators(&search, search.from, true, &members);
    add_operators(&search, to, is_cast, &members);
    VECTOR_EACH (member, &members)
        if (!is_listed(&members, member))
            consider(&search, member);
    return search.found.count ? choose(&search, conversion) : FIT_NONE;
}

static bool signatures_equal(const Signature *a, const Signature *b)
{
    bool are_equal = a->parameters.count == b->parameters.count && type_equal(a->result, b->result);
    for (uint32_t i = 0; are_equal && i < a->parameters.count; i++)
        are_equal = type_equal(a->parameters.items[i], b->parameters.items[i]);
    return are_equal;
}

/* C# requires the regular form beside each checked one, so choosing among the regular is enough. */
MethodInstance operator_in_context(const Context *context, const MethodInstance *method)
{
    Session *session = context->session;
    CLEANUP(vector_deinit) Members twins = {0};
    Span name = method->member.name;
    if (context->is_checked && span_take(&name, SPAN("op_")))
        members_declared(session, method->member.owner, MEMBER_METHOD,
                         span_of(arena_format(&session->arena, "op_Checked%.*s", SPAN_ARGS(name))),
                         &twins);
    VECTOR_EACH (twin, &twins) {
        MethodInstance checked = method_instantiate(session, twin, (TypeList){0});
        if (signatures_equal(&checked.signature, &method->signature))
            return checked;
    }
    return *method;
}
