/* The types and fields of the program's objects, by name. */
#pragma once

#include "clr/value.h"
#include "debug/session.h"

/* A class or a value type where it is defined. Both parts are zero for any other type. */
typedef struct TypeDefinition {
    const Metadata *metadata;
    uint32_t row;
} TypeDefinition;

TypeDefinition type_definition(const Session *session, ClrType *type);
bool type_definition_is(TypeDefinition type, const char *space, const char *name);

/* Appends the type as C# spells it, without namespaces if `brief`. */
void type_spell(const Session *session, Buffer *text, ClrType *type, bool brief);

/* Whether it is bool, char or a number, which a box holds as a struct with one field. */
bool type_is_primitive(TypeDefinition type);

typedef struct Field {
    Span name; /* As in the metadata. */
    ClrType *owner;
    Token token;
} Field;

typedef VECTOR(Field) Fields;

/* Appends an object's instance fields, those of its bases first. Other values have none. */
void object_fields(const Session *session, const ClrContent *object, Fields *fields);

ClrValue *object_field_value(const Session *session, const ClrContent *object, const Field *field);

/* Finds an instance field, or the one behind an automatic property. */
bool object_find_field(const Session *session, const ClrContent *object, Span name,
                       ClrValue **value);

/* Unavailable if there is no such field. */
ClrContent object_field_content(const Session *session, const ClrContent *object, const char *name);
