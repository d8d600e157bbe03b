/* The fields, properties and methods of types. */
#pragma once

#include "debug/values/catalog.h"

typedef enum MemberKind {
    MEMBER_FIELD = 1 << 0,
    MEMBER_PROPERTY = 1 << 1,
    MEMBER_METHOD = 1 << 2,
} MemberKind;

typedef struct Member {
    MemberKind kind;
    Span name;         /* As in the metadata. */
    const Type *owner; /* The type that declares it. */
    DebugModule *module;
    uint32_t row;
    uint32_t flags; /* A property has those of one of its methods. */
} Member;

typedef VECTOR(Member) Members;

/* Append the members of the given kinds that have this name, or all of them for an empty name. A
 * field also matches its name in the source. members_all includes inherited members, after the
 * type's own. */
void members_declared(Session *session, const Type *type, unsigned kinds, Span name,
                      Members *members);
void members_all(Session *session, const Type *type, unsigned kinds, Span name, Members *members);

/* The first match of members_all that is not an indexer. */
bool member_find(Session *session, const Type *type, unsigned kinds, Span name, Member *member);

/* The field or property that `object.name` means. Looks in the declared type, which may be null,
 * and then in the run-time type. */
bool member_resolve(Session *session, const Type *declared, const Type *actual, Span name,
                    Member *member);

Token member_token(const Member *member);
bool member_is_static(const Member *member);
bool member_is_public(const Member *member);
bool member_is_virtual(const Member *member);
bool member_is_override(const Member *member);
bool member_is_indexer(const Member *member);

/* The type of a field or a property. */
const Type *member_type(Session *session, const Member *member);

/* A property's SEMANTICS_GETTER or SEMANTICS_SETTER. Fails if it has none. */
MUST_CHECK bool member_accessor(const Member *property, unsigned semantics, Member *method);

/* A method with all its types known. */
typedef struct MethodInstance {
    Member member;
    TypeList type_arguments; /* The method's own, not its type's. */
    Signature signature;
} MethodInstance;

MethodInstance method_instantiate(Session *session, const Member *member, TypeList type_arguments);

/* Finds a method that is not generic, by the names of its parameters' types: "string,int". */
MUST_CHECK bool method_find(Session *session, const Type *type, const char *name,
                            const char *parameters, MethodInstance *method, Error *error);
