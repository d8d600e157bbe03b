#include "debug/values/member.h"

#include "debug/session/session_private.h"
#include "debug/values/type_text.h"
#include "format/metadata/flags.h"
#include "format/pdb/names.h"

static const Metadata *metadata_of(const Member *member)
{
    return debug_module_metadata(member->module);
}

static uint32_t accessor_row(const Metadata *metadata, uint32_t property, unsigned semantics)
{
    ROWS_EACH (row, metadata_find(metadata, METHOD_SEMANTICS_ASSOCIATION,
                                  token_make(TABLE_PROPERTY, property)))
        if (metadata_number(metadata, METHOD_SEMANTICS_KIND, row) & semantics)
            return metadata_number(metadata, METHOD_SEMANTICS_METHOD, row);
    return 0;
}

static uint32_t read_flags(const Member *member)
{
    const Metadata *metadata = metadata_of(member);
    if (member->kind != MEMBER_PROPERTY)
        return metadata_number(metadata, member->kind == MEMBER_FIELD ? FIELD_FLAGS : METHOD_FLAGS,
                               member->row);
    uint32_t getter = accessor_row(metadata, member->row, SEMANTICS_GETTER);
    return metadata_number(metadata, METHOD_FLAGS,
                           getter ? getter : accessor_row(metadata, member->row, SEMANTICS_SETTER));
}

static void add_rows(Member member, Rows rows, Column name_column, Span name, Members *members)
{
    ROWS_EACH (row, rows) {
        member.row = row;
        member.name = metadata_string(metadata_of(&member), name_column, row);
        if (!name.size || span_equal(member.name, name) ||
            (member.kind == MEMBER_FIELD && span_equal(name_in_source(member.name).name, name))) {
            member.flags = read_flags(&member);
            VECTOR_PUSH(members, member);
        }
    }
}

/* A property comes before the field behind it, which has its name. */
void members_declared(Session *session, const Type *type, unsigned kinds, Span name,
                      Members *members)
{
    Definition definition = type_is_array(type) ? (Definition){0} : type_definition(session, type);
    if (!definition.row)
        return;
    const Metadata *metadata = definition.metadata;
    uint32_t map = metadata_find_first(metadata, PROPERTY_MAP_PARENT, definition_token(definition));
    if (kinds & MEMBER_PROPERTY && map)
        add_rows((Member){MEMBER_PROPERTY, .owner = type, .module = definition.module},
                 metadata_list(metadata, PROPERTY_MAP_PROPERTIES, map), PROPERTY_NAME, name,
                 members);
    if (kinds & MEMBER_FIELD)
        add_rows((Member){MEMBER_FIELD, .owner = type, .module = definition.module},
                 metadata_list(metadata, TYPE_DEF_FIELDS, definition.row), FIELD_NAME, name,
                 members);
    if (kinds & MEMBER_METHOD)
        add_rows((Member){MEMBER_METHOD, .owner = type, .module = definition.module},
                 metadata_list(metadata, TYPE_DEF_METHODS, definition.row), METHOD_NAME, name,
                 members);
}

void members_all(Session *session, const Type *type, unsigned kinds, Span name, Members *members)
{
    if (type_is_interface(session, type)) {
        CLEANUP(vector_deinit) Types interfaces = {0};
        type_ancestors(session, type, &interfaces);
        VECTOR_EACH (each, &interfaces)
            members_declared(session, *each, kinds, name, members);
        type = type_primitive(ELEMENT_OBJECT);
    }
    TYPE_AND_BASES (each, session, type)
        members_declared(session, each, kinds, name, members);
}

bool member_find(Session *session, const Type *type, unsigned kinds, Span name, Member *member)
{
    CLEANUP(vector_deinit) Members members = {0};
    if (name.size)
        members_all(session, type, kinds, name, &members);
    VECTOR_EACH (each, &members)
        if (!member_is_indexer(each)) {
            *member = *each;
            return true;
        }
    return false;
}

/* The most derived override of the property, whose getter may be readable without a call. */
static Member last_override(Session *session, const Type *actual, const Member *property)
{
    CLEANUP(vector_deinit) Members namesakes = {0};
    members_all(session, actual, MEMBER_PROPERTY, property->name, &namesakes);
    const Member *last = NULL;
    VECTOR_EACH (each, &namesakes) {
        last = last ? last : each;
        if (type_equal(each->owner, property->owner) || type_is_interface(session, property->owner))
            return *last;
        if (!member_is_override(each))
            last = NULL;
    }
    return *property;
}

bool member_resolve(Session *session, const Type *declared, const Type *actual, Span name,
                    Member *member)
{
    unsigned kinds = MEMBER_FIELD | MEMBER_PROPERTY;
    if (type_nullable_of(declared) || !member_find(session, declared, kinds, name, member))
        return member_find(session, actual, kinds, name, member);
    if (member_is_virtual(member))
        *member = last_override(session, actual, member);
    return true;
}

Token member_token(const Member *member)
{
    return token_make(member->kind == MEMBER_FIELD      ? TABLE_FIELD
                      : member->kind == MEMBER_PROPERTY ? TABLE_PROPERTY
                                                        : TABLE_METHOD,
                      member->row);
}

bool member_is_static(const Member *member)
{
    return member->flags & (member->kind == MEMBER_FIELD ? FIELD_STATIC : METHOD_STATIC);
}

bool member_is_public(const Member *member)
{
    return (member->flags & MEMBER_ACCESS_MASK) == MEMBER_PUBLIC;
}

bool member_is_virtual(const Member *member)
{
    return member->kind != MEMBER_FIELD && member->flags & METHOD_VIRTUAL;
}

bool member_is_override(const Member *member)
{
    return member_is_virtual(member) && !(member->flags & METHOD_NEW_SLOT);
}

static Span property_signature(const Member *property)
{
    return metadata_blob(metadata_of(property), PROPERTY_SIGNATURE, property->row);
}

bool member_is_indexer(const Member *member)
{
    if (member->kind != MEMBER_PROPERTY)
        return false;
    Cursor signature = cursor_over(property_signature(member));
    return signature_method_head(&signature).parameter_count;
}

const Type *member_type(Session *session, const Member *member)
{
    Arena *arena = &session->arena;
    Generics generics = {.of_type = member->owner->arguments};
    Cursor field = cursor_at(metadata_blob(metadata_of(member), FIELD_SIGNATURE, member->row), 1);
    const Type *type =
        member->kind == MEMBER_FIELD
            ? type_from_signature(arena, member->module, &field, &generics)
            : signature_read(arena, member->module, property_signature(member), &generics).result;
    return type_with_declared_names(arena, type, metadata_of(member), member_token(member));
}

bool member_accessor(const Member *property, unsigned semantics, Member *method)
{
    *method = *property;
    method->kind = MEMBER_METHOD;
    method->row = accessor_row(metadata_of(property), property->row, semantics);
    method->flags = read_flags(method);
    return method->row;
}

MethodInstance method_instantiate(Session *session, const Member *member, TypeList type_arguments)
{
    Generics generics = {member->owner->arguments, type_arguments};
    Signature signature =
        signature_of_method(&session->arena, member->module, member->row, &generics);
    Token result = token_make(TABLE_PARAM, metadata_parameter(metadata_of(member), member->row, 0));
    signature.result =
        type_with_declared_names(&session->arena, signature.result, metadata_of(member), result);
    return (MethodInstance){*member, type_arguments, signature};
}

static bool takes(const Signature *signature, Span parameters)
{
    for (uint32_t i = 0; i < signature->parameters.count; i++)
        if (!type_is_spelled(signature->parameters.items[i], span_split(&parameters, ',')))
            return false;
    return !parameters.size && !signature->generic_count;
}

bool method_find(Session *session, const Type *type, const char *name, const char *parameters,
                 MethodInstance *method, Error *error)
{
    CLEANUP(vector_deinit) Members members = {0};
    members_all(session, type, MEMBER_METHOD, span_of(name), &members);
    VECTOR_EACH (member, &members) {
        *method = method_instantiate(session, member, (TypeList){0});
        if (takes(&method->signature, span_of(parameters)))
            return true;
    }
    return FAIL(error, "%s has no method %s(%s)", type_text(&session->arena, type), name,
                parameters);
}
