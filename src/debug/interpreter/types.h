/* Types as the interpreter has loaded them, and their fields. Each is loaded once for a machine, so
 * two that are the same are equal pointers. After a failure `object` stands in for a type. */
#pragma once

#include "arch/result.h"
#include "debug/interpreter/machine.h"

typedef struct LoadedField {
    Member member;
    LoadedType *owner;
    LoadedType *storage; /* See type_load_storage. */
    uint32_t offset;     /* From the start of an object, or of an unboxed struct. */
    uint64_t address;    /* Of a static field that the process has; or zero. */
} LoadedField;

typedef struct TypeLayout {
    uint32_t size; /* Of a struct; or of an object, with its pointer to its method table. */
    uint32_t alignment;
    bool has_references;
    LoadedField *fields; /* The instance fields that the type itself declares. */
    uint32_t field_count;
} TypeLayout;

typedef enum Progress {
    NOT_BEGUN,
    UNDER_WAY,
    FINISHED,
} Progress;

struct LoadedType {
    const Type *type; /* Refers only to TypeDefs, never to TypeRefs. */
    Definition definition;
    LoadedType **arguments; /* As those of `type`. */

    /* What a variable of the type holds: a number, ELEMENT_OBJECT or ELEMENT_VALUE_TYPE. */
    ElementType held_as;
    LoadedType *nullable_of;

    /* The rest is filled in when it is first asked for. */
    LoadedType *base;
    Progress laying_out;
    TypeLayout layout;
    uint64_t method_table;   /* The runtime's; or a handle, if it has not loaded the type. */
    Span method_table_start; /* What can be read at that handle. */
    bool is_initialised;     /* In the process, so its static fields are used where they are. */
};

void types_load_basics(Machine *machine);

LoadedType *type_load_whole(Machine *machine, const Type *type);

/* Loads only as much as a variable of the type needs. Any reference or by-ref is stored as
 * `object`, and any pointer as `nint`, so their own types need not be resolved. */
LoadedType *type_load_storage(Machine *machine, const Type *type);

/* A type of the core library, with one generic argument or, for null, with none. */
LoadedType *type_load_core(Machine *machine, const char *space, const char *name,
                           const LoadedType *argument);
LoadedType *type_load_vector(Machine *machine, const LoadedType *element);

/* Null for `object` and for an interface. */
LoadedType *loaded_base(Machine *machine, LoadedType *type);

static inline bool loaded_is_reference(const LoadedType *type)
{
    return type->held_as == ELEMENT_OBJECT;
}

static inline bool loaded_is_enum(const LoadedType *type)
{
    return type->type->element == ELEMENT_VALUE_TYPE && type->held_as != ELEMENT_VALUE_TYPE;
}

uint32_t loaded_flags(const LoadedType *type);
bool loaded_has_attribute(const LoadedType *type, const char *name);

/* Whether an object of `type` is also an instance of `other`. */
bool loaded_is_a(Machine *machine, LoadedType *type, LoadedType *other);

/* Convert between a type and the method table pointer that its objects start with.
 * loaded_type_of_table returns null if the table's type is unknown, as for an open generic type. */
uint64_t loaded_method_table(Machine *machine, LoadedType *type);
LoadedType *loaded_type_of_table(Machine *machine, uint64_t table);

LoadedType *loaded_type_of_object(Machine *machine, uint64_t object);

/* Layout (layout.c). */

const TypeLayout *loaded_layout(Machine *machine, LoadedType *type);

/* The size of a variable of the type. */
uint32_t loaded_size(Machine *machine, LoadedType *type);

/* Appends the scalar parts of a variable of the type, which lies at `offset` in a value. */
void loaded_list_parts(Machine *machine, const Type *type, uint32_t offset, ValueLayout *value);

/* field_load_named searches the type and its bases. Both return null on failure. */
LoadedField *field_load(Machine *machine, const Member *field);
LoadedField *field_load_named(Machine *machine, LoadedType *type, const char *name);
