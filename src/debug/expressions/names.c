/* What a name means, alone or after a dot. */
#include "format/pdb/names.h"
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/pending_private.h"
#include "debug/expressions/tuples.h"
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
    *types = type_list_create(&evaluator->session->arena, name->list.count + name->rank);
    uint32_t count = 0;
    while (count < name->rank)
        types->items[count++] = type_primitive(ELEMENT_OBJECT);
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
        if (!found.type && span_is(node->name, "dynamic"))
            found.type = type_primitive(ELEMENT_OBJECT);
        found.space = scope_namespace(scope, node->name);
    } else if (owner->kind == MEANS_NAMESPACE) {
        found.type = type_in_namespace(evaluator, owner->space, node->name, arguments);
        found.space = span_of(arena_format(&evaluator->session->arena, "%.*s.%.*s",
                                           SPAN_ARGS(owner->space), SPAN_ARGS(node->name)));
    } else if (!(found.type = scope_find_nested_type(scope, owner->type, node->name, arguments))) {
        return FAIL(evaluator->error, "%.*s has no static member named %.*s",
                    SPAN_ARGS(node->left->text), SPAN_ARGS(node->name));
    }
    if (found.type && node->rank)
        found.type = type_of_definition(
            evaluator->session, type_definition(evaluator->session, found.type), (TypeList){0});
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

/* Reading every reference takes a while, so a name like a variable's does not get this. */
bool look_further(Evaluator *evaluator, const Node *node, bool as_type, Meaning *meaning)
{
    if (meaning->kind != MEANS_NAMESPACE || evaluator->scope->looks_further ||
        !isupper(span_at(meaning->space, 0)))
        return true;
    NameScope scope = *evaluator->scope;
    scope.looks_further = true;
    Evaluator wider = *evaluator;
    wider.scope = &scope;
    Meaning found;
    Error ignored;
    wider.error = &ignored;
    const Node *start = node;
    while (!(meaning_as_type(&wider, start, &found) && found.kind == MEANS_TYPE) &&
           start->kind == NODE_MEMBER)
        start = start->left;
    return (as_type ? meaning_as_type : meaning_of)(evaluator, node, meaning);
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

static bool emit_member(const Context *context, const Value *object, const Member *member,
                        Value *value, Error *error)
{
    Session *session = context->session;
    Member getter;
    if (member->kind == MEMBER_FIELD) {
        *value = emit_field(context, object, member);
        return true;
    }
    if (!member_accessor(member, SEMANTICS_GETTER, &getter))
        return FAIL(error, "%.*s can only be set", SPAN_ARGS(member->name));
    MethodInstance method = method_instantiate(session, &getter, (TypeList){0});
    if (method.signature.parameters.count)
        return FAIL(error, "the getter of %.*s needs arguments", SPAN_ARGS(member->name));
    *value = emit_call(context, &method, member_is_static(&getter) ? NULL : object, NULL);
    Value target = property_target(session, object, member, NULL);
    value->setter = target.setter;
    value->declared = target.declared->names ? target.declared : value->declared;
    return true;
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
    bool is_constant = member->kind == MEMBER_FIELD && member->flags & FIELD_LITERAL;
    if (evaluator->context->only_types && (!evaluator->context->emitter || is_constant))
        *value = sketch_member(evaluator->context, object, member);
    else if (!value->setter && !(evaluator->context->emitter ? emit_member : member_get)(
                                   evaluator->context, object, member, value, evaluator->error))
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

/* In a property's accessor, `field` is that property's backing field. */
static Span backing_field_name(const Evaluator *evaluator)
{
    const Context *context = evaluator->context;
    Span name = context->frame && !context->self
                    ? name_of_method_in_source(place_own_name(context->frame->place)).host
                    : (Span){0};
    if (!span_take(&name, SPAN("get_")) && !span_take(&name, SPAN("set_")))
        return SPAN("field");
    Span backing = span_of(il_text(context, "<%.*s>k__BackingField", SPAN_ARGS(name)));
    Member field;
    VECTOR_EACH (type, &evaluator->scope->enclosing)
        if (member_find(evaluator->session, *type, MEMBER_FIELD, backing, &field))
            return backing;
    return SPAN("field");
}

/* Only compiled code can call a virtual method without dispatch. */
bool meaning_of_base(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *base = type_base(evaluator->session, value_static_type(&evaluator->scope->self));
    if (!base)
        return FAIL(evaluator->error, "there is no 'base' here");
    if (!require_compiling(evaluator, node) || !self_of(evaluator, &meaning->value) ||
        !value_convert(evaluator->context, &meaning->value, base, evaluator->error))
        return false;
    meaning->value.is_base = true;
    return true;
}

bool meaning_of_name(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const NameScope *scope = evaluator->scope;
    Member member;
    bool is_found;
    if (node->list.count && node == evaluator->open && names_method(evaluator, node, NULL))
        return meaning_of_pending(evaluator, node, meaning);
    if (node->list.count || node->rank)
        return type_or_namespace(evaluator, node, NULL, meaning);
    if (!find_binding(evaluator, node, &meaning->value, &is_found))
        return false;
    if (is_found)
        return true;
    if (scope_find_variable(scope, node->name, &meaning->value)) {
        if (node != evaluator->target && scope_is_dynamic(scope, node->name))
            bind_late(&meaning->value);
        return reach_variable(evaluator, node->name, &meaning->value);
    }
    node = name_as_declared(evaluator, node, NULL);
    Value self;
    Span name = span_is(node->name, "field") ? backing_field_name(evaluator) : node->name;
    if (find_member(evaluator, &scope->self, name, &member))
        return self_of(evaluator, &self) && use_member(evaluator, node, &self, &member, meaning);
    VECTOR_EACH (type, &scope->enclosing)
        if (find_static(evaluator->session, *type, name, &member))
            return use_member(evaluator, node, &(Value){0}, &member, meaning);
    if (!find_scratch(evaluator, node, &meaning->value, &is_found) ||
        (!is_found && !type_or_namespace(evaluator, node, NULL, meaning)))
        return false;
    if (meaning->kind == MEANS_NAMESPACE && node == evaluator->open &&
        names_method(evaluator, node, NULL))
        *meaning = (Meaning){.value = pending_value(evaluator, node, NULL)};
    return true;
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
            *value = tuple_element(evaluator->context, tuple, i);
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

/* What a name after a dot may be besides a field or a property. `is_found` is false if nothing. */
static bool other_member(Evaluator *evaluator, const Node *node, const Meaning *owner,
                         Meaning *meaning, bool *is_found)
{
    *is_found = names_method(evaluator, node, owner);
    if (!*is_found)
        return use_extension_property(evaluator, node, owner, meaning, is_found);
    Node *method = node_make(evaluator, NODE_MEMBER, node, NULL);
    *method = *node;
    if (owner->kind == MEANS_VALUE)
        method->left = node_of_value(evaluator, node->left, &owner->value);
    return meaning_of_pending(evaluator, method, meaning);
}

static bool member_of_value(Evaluator *evaluator, const Node *node, const Meaning *owner,
                            Meaning *meaning)
{
    Member member;
    bool is_found;
    if (find_intrinsic(evaluator->session, &owner->value, node->name, meaning))
        return true;
    if (owner->value.kind == VALUE_NULL && !evaluator->context->only_types) {
        if (!use_extension_property(evaluator, node, owner, meaning, &is_found))
            return false;
        if (is_found)
            return true;
    }
    if (!check_owner(evaluator, node->left, owner))
        return false;
    if (find_tuple_element(evaluator, &owner->value, node->name, &meaning->value))
        return true;
    if (find_member(evaluator, &owner->value, node->name, &member))
        return use_member(evaluator, node, &owner->value, &member, meaning);
    if (!other_member(evaluator, node, owner, meaning, &is_found))
        return false;
    if (!is_found && value_is_dynamic(evaluator->session, &owner->value))
        return use_dynamic_member(evaluator, node, &owner->value, &meaning->value);
    return is_found || FAIL(evaluator->error, "%.*s has no member named %.*s",
                            SPAN_ARGS(node->left->text), SPAN_ARGS(node->name));
}

static bool member_of_type(Evaluator *evaluator, const Node *node, const Meaning *owner,
                           Meaning *meaning)
{
    Member member;
    bool is_found;
    if (find_static(evaluator->session, owner->type, node->name, &member))
        return use_member(evaluator, node, &(Value){0}, &member, meaning);
    if (type_or_namespace(evaluator, node, owner, meaning))
        return true;
    Error unknown = *evaluator->error;
    *meaning = (Meaning){0};
    if (!other_member(evaluator, node, owner, meaning, &is_found))
        return false;
    *evaluator->error = unknown;
    return is_found;
}

bool meaning_of_member(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Meaning owner;
    if (!meaning_of(evaluator, node->left, &owner))
        return false;
    if (owner.kind == MEANS_SKIPPED) {
        *meaning = owner;
        return true;
    }
    node = name_as_declared(evaluator, node, &owner);
    if (owner.kind != MEANS_VALUE)
        return (owner.kind == MEANS_TYPE ? member_of_type : type_or_namespace)(evaluator, node,
                                                                               &owner, meaning);
    bool is_found = member_of_value(evaluator, node, &owner, meaning);
    meaning->is_copy |= owner.is_copy && type_is_value(owner.value.type);
    return is_found;
}
