/* What a name means, alone or after a dot. */
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/type_parameters.h"
#include "debug/session/session_private.h"
#include "debug/values/access.h"
#include "debug/values/items.h"
#include "format/metadata/flags.h"

bool fail_unknown(Evaluator *evaluator, const Node *node, const char *kind)
{
    if (node->kind == NODE_NAME)
        return FAIL(evaluator->error, "there is no %s named %.*s here", kind,
                    SPAN_ARGS(node->text));
    return FAIL(evaluator->error, "there is no variable or type named %.*s here, and no type %.*s",
                SPAN_ARGS(node->left->text), SPAN_ARGS(node->text));
}

bool type_arguments_of(Evaluator *evaluator, const Node *name, TypeList *types)
{
    *types = type_list_create(&evaluator->session->arena, name->list.count);
    uint32_t count = 0;
    LIST_EACH (argument, &name->list)
        if (!type_of(evaluator, argument, &types->items[count++]))
            return false;
    return true;
}

/* A namespace may be named from within those that are imported or around the code. */
static const Type *type_in_namespace(Evaluator *evaluator, Span space, Span name,
                                     TypeList arguments)
{
    const Type *found = NULL;
    VECTOR_EACH (outer, &evaluator->scope->spaces) {
        const char *whole =
            arena_format(&evaluator->session->arena, "%.*s%s%.*s", SPAN_ARGS(*outer),
                         outer->size ? "." : "", SPAN_ARGS(space));
        if (!found)
            found = scope_find_type_in(evaluator->scope, span_of(whole), name, arguments);
    }
    return found;
}

/* `owner` is null for a name that stands alone. */
static bool type_or_namespace(Evaluator *evaluator, const Node *node, const Meaning *owner,
                              Meaning *meaning)
{
    const NameScope *scope = evaluator->scope;
    TypeList arguments;
    if (!type_arguments_of(evaluator, node, &arguments))
        return false;
    Meaning found = {.kind = MEANS_TYPE};
    if (!owner) {
        found.type = scope_find_type(scope, node->name, arguments);
        found.space = scope_namespace(scope, node->name);
    } else if (owner->kind == MEANS_NAMESPACE) {
        found.type = type_in_namespace(evaluator, owner->space, node->name, arguments);
        found.space = span_of(arena_format(&evaluator->session->arena, "%.*s.%.*s",
                                           SPAN_ARGS(owner->space), SPAN_ARGS(node->name)));
    } else if (!(found.type = scope_find_nested_type(scope, owner->type, node->name, arguments))) {
        return FAIL(evaluator->error, "%.*s has no static member named %.*s",
                    SPAN_ARGS(node->left->text), SPAN_ARGS(node->name));
    }
    found.kind = found.type ? MEANS_TYPE : MEANS_NAMESPACE;
    *meaning = found;
    return true;
}

bool meaning_as_type(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Meaning owner;
    if (node->kind == NODE_NAME)
        return type_or_namespace(evaluator, node, NULL, meaning);
    if (node->kind != NODE_MEMBER)
        return meaning_of(evaluator, node, meaning);
    return meaning_as_type(evaluator, node->left, &owner) &&
           type_or_namespace(evaluator, node, &owner, meaning);
}

const Node *name_as_declared(Evaluator *evaluator, const Node *node, const Meaning *owner)
{
    const NameScope *scope = evaluator->scope;
    const Value *object = owner ? &owner->value : &scope->self;
    Span name = node->name;
    bool is_found = scope_respell_member(scope, object->declared, &name) ||
                    scope_respell_member(scope, object->type, &name) ||
                    (owner && scope_respell_member(scope, owner->type, &name));
    VECTOR_EACH (type, &scope->enclosing)
        is_found = is_found || (!owner && scope_respell_member(scope, *type, &name));
    if (span_equal(name, node->name))
        return node;
    Node *copy = ARENA_NEW(&evaluator->session->arena, Node, 1);
    *copy = *node;
    copy->name = name;
    if (evaluator->target == node)
        evaluator->target = copy;
    return copy;
}

/* An inaccessible member does not hide an accessible member of the same name. */
static bool find_member(const Evaluator *evaluator, const Value *object, Span name, Member *member)
{
    Session *session = evaluator->session;
    const Type *declared = type_for_members(session, value_static_type(object));
    CLEANUP(vector_deinit) Members namesakes = {0};
    if (type_nullable_of(declared) && evaluator->context->only_types)
        return member_find(session, declared, MEMBER_PROPERTY, name, member);
    if (name.size)
        members_all(session, declared, MEMBER_FIELD | MEMBER_PROPERTY, name, &namesakes);
    VECTOR_EACH (each, &namesakes)
        if (scope_can_access(evaluator->scope, each)) {
            declared = each->owner;
            break;
        }
    return member_resolve(session, declared, object->type, name, member);
}

void bind_late(Value *value)
{
    if (value->type && value->declared && value->declared->element == ELEMENT_OBJECT)
        value->declared = NULL;
}

/* Finds a member's type. Also reads its value if that needs no call, so that constants and run-time
 * types are known. */
static Value sketch_member(const Context *context, const Value *object, const Member *member)
{
    Value value;
    Error ignored;
    bool can_read = member_is_static(member)
                        ? member->kind == MEMBER_FIELD && member->flags & FIELD_LITERAL
                        : object->kind == VALUE_OBJECT && !type_nullable_of(member->owner);
    return can_read && member_get(context, object, member, &value, &ignored) && value.kind
               ? value
               : value_sketched(member_type(context->session, member));
}

static bool gives_copy(Session *session, const Member *member)
{
    return member->kind == MEMBER_FIELD ? member->flags & FIELD_READ_ONLY
                                        : member_type(session, member)->element != ELEMENT_BY_REF;
}

static bool use_member(Evaluator *evaluator, const Node *node, const Value *object,
                       const Member *member, Meaning *meaning)
{
    *meaning = (Meaning){.is_copy = gives_copy(evaluator->session, member)};
    Value *value = &meaning->value;
    if (is_only_set(evaluator, node) && member->kind == MEMBER_PROPERTY)
        *value = property_target(evaluator->session, object, member, NULL);
    if (evaluator->context->only_types)
        *value = sketch_member(evaluator->context, object, member);
    else if (!value->setter &&
             !member_get(evaluator->context, object, member, value, evaluator->error))
        return false;
    if (node != evaluator->target && member_is_dynamic(member))
        bind_late(value);
    return true;
}

static bool find_static(Session *session, const Type *type, Span name, Member *member)
{
    return member_find(session, type, MEMBER_FIELD | MEMBER_PROPERTY, name, member) &&
           member_is_static(member);
}

bool meaning_of_name(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const NameScope *scope = evaluator->scope;
    Member member;
    if (node->list.count)
        return type_or_namespace(evaluator, node, NULL, meaning);
    if (scope_find_variable(scope, node->name, &meaning->value)) {
        if (node != evaluator->target && scope_is_dynamic(scope, node->name))
            bind_late(&meaning->value);
        return true;
    }
    node = name_as_declared(evaluator, node, NULL);
    if (find_member(evaluator, &scope->self, node->name, &member))
        return use_member(evaluator, node, &scope->self, &member, meaning);
    VECTOR_EACH (type, &scope->enclosing)
        if (find_static(evaluator->session, *type, node->name, &member))
            return use_member(evaluator, node, &(Value){0}, &member, meaning);
    return type_or_namespace(evaluator, node, NULL, meaning);
}

bool check_owner(Evaluator *evaluator, const Node *node, const Meaning *owner)
{
    if (owner->kind == MEANS_NAMESPACE)
        return fail_unknown(evaluator, node, "variable");
    return owner->kind == MEANS_TYPE || owner->value.kind > VALUE_NULL ||
           (evaluator->context->only_types && owner->value.declared) ||
           FAIL(evaluator->error, "%.*s is %s", SPAN_ARGS(node->text),
                value_state_word(&owner->value));
}

/* The declared type has the names that the code knows the elements by. */
static bool find_tuple_element(Evaluator *evaluator, const Value *tuple, Span name, Value *value)
{
    Session *session = evaluator->session;
    bool (*is_same)(Span, Span) =
        evaluator->scope->ignores_case ? span_equal_in_any_case : span_equal;
    const Type *declared = type_without_nullable(tuple->declared);
    const Type *type = type_tuple_size(declared) ? declared : tuple->type;
    for (uint32_t i = 0; type && i < type_tuple_size(type); i++)
        if ((type->names && is_same(type->names[i], name)) ||
            is_same(span_of(arena_format(&session->arena, "Item%u", i + 1)), name)) {
            *value = tuple->type ? value_tuple_element(session, tuple, i) : (Value){0};
            value->declared = type_tuple_element(type, i);
            return true;
        }
    return false;
}

/* The members that need no call, and those that are not in the metadata as they are written. */
static bool find_intrinsic(Session *session, const Value *object, Span name, Meaning *meaning)
{
    const Type *type = object->type;
    Value *value = &meaning->value;
    bool is_nullable = object->kind && type_nullable_of(object->declared);
    if (is_nullable && span_is(name, "HasValue")) {
        *value = value_scalar(ELEMENT_BOOLEAN, object->kind != VALUE_NULL);
    } else if (is_nullable && type && span_is(name, "Value")) {
        *value = *object;
        value->declared = type_nullable_of(object->declared);
        value->variable = NULL;
        value->setter = NULL;
        meaning->is_copy = true;
    } else if ((object->kind == VALUE_STRING || object->kind == VALUE_ARRAY) &&
               span_is(name, "Length")) {
        *value = value_scalar(ELEMENT_I4, object->length);
    } else if (span_is(name, "Count") &&
               type_is(type, "System.Collections.Generic", "Dictionary`2")) {
        *value = value_scalar(ELEMENT_I4, items_in_fields(session, object).count);
    } else {
        return false;
    }
    return true;
}

static bool member_of_value(Evaluator *evaluator, const Node *node, const Meaning *owner,
                            Meaning *meaning)
{
    Member member;
    if (find_intrinsic(evaluator->session, &owner->value, node->name, meaning))
        return true;
    if (!check_owner(evaluator, node->left, owner))
        return false;
    if (find_tuple_element(evaluator, &owner->value, node->name, &meaning->value))
        return true;
    if (find_member(evaluator, &owner->value, node->name, &member))
        return use_member(evaluator, node, &owner->value, &member, meaning);
    if (member_find(evaluator->session, owner->value.type, MEMBER_METHOD, node->name, &member))
        return FAIL(evaluator->error, "%.*s is a method; call it with ()", SPAN_ARGS(node->text));
    return FAIL(evaluator->error, "%.*s has no member named %.*s", SPAN_ARGS(node->left->text),
                SPAN_ARGS(node->name));
}

bool meaning_of_member(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Meaning owner;
    Member member;
    if (!meaning_of(evaluator, node->left, &owner))
        return false;
    if (owner.kind == MEANS_SKIPPED) {
        *meaning = owner;
        return true;
    }
    node = name_as_declared(evaluator, node, &owner);
    if (owner.kind == MEANS_VALUE) {
        bool is_found = member_of_value(evaluator, node, &owner, meaning);
        meaning->is_copy |= owner.is_copy && type_is_value(owner.value.type);
        return is_found;
    }
    if (owner.kind == MEANS_TYPE &&
        find_static(evaluator->session, owner.type, node->name, &member))
        return use_member(evaluator, node, &(Value){0}, &member, meaning);
    return type_or_namespace(evaluator, node, &owner, meaning);
}
