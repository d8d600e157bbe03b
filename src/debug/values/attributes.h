/* The attributes by which a type asks to be shown in a certain way. */
#pragma once

#include "debug/values/member.h"

/* The templates of a DebuggerDisplay. */
typedef struct DebuggerDisplay {
    Span value, name, type;
    const Type *owner; /* The type or base that has the attribute; or null. */
    bool is_by_user;
} DebuggerDisplay;

DebuggerDisplay display_of_type(Session *session, const Type *type);
DebuggerDisplay display_of_member(const Member *member);

/* The type that a DebuggerTypeProxy names, with the type's own arguments; or null. */
const Type *proxy_of_type(Session *session, const Type *type);

/* The type itself or the base that has that attribute; or null. */
const Type *proxy_owner(Session *session, const Type *type);

/* Zero unless it is an InlineArray. */
uint32_t inline_length_of_type(Session *session, const Type *type);

/* The numbers of DebuggerBrowsableState. */
typedef enum Browsing {
    BROWSE_NEVER = 0,
    BROWSE_COLLAPSED = 2,
    BROWSE_ROOT_HIDDEN = 3,
} Browsing;

Browsing browsing_of_member(const Member *member);

bool member_is_generated(const Member *member);
bool member_is_thread_static(const Member *field);

/* What a CollectionBuilder attribute names. It has no type if there is none. */
typedef struct CollectionBuilder {
    const Type *type;
    Span method;
} CollectionBuilder;

CollectionBuilder builder_of_type(Session *session, const Type *type);
