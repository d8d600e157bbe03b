/* Types, as values have them and signatures name them. A Type is immutable, and lives in the arena
 * of the code that made it. Every function accepts null, the type of `null`. */
#pragma once

#include "debug/modules/module.h"
#include "format/metadata/signature.h"

/* An element type of ilk's own, so that decimal is a number, as in C#. It is in no signature. */
#define ELEMENT_DECIMAL ((ElementType)0x17)

typedef struct Type Type;

typedef struct TypeList {
    const Type **items;
    uint32_t count;
} TypeList;

struct Type {
    ElementType element;

    /* A class's or value type's TypeDef or TypeRef; or a type variable's GenericParam. */
    DebugModule *module;
    Token token;

    uint32_t number;     /* An array's rank; or a variable's index. */
    TypeList arguments;  /* Type arguments; or an array's or pointer's element type. */
    const Span *names;   /* Of a tuple's elements, where the source has any. */
    TargetType *runtime; /* If it came from the runtime. */

    const Type *parameter; /* The variable that it stands for in a frame's code; or null. */
};

/* For void, bool, char, a number, string or object; null for any other element. */
const Type *type_primitive(ElementType element);

/* Its keyword in C#, and its name in the namespace System; null for any other type. */
const char *type_keyword(const Type *type);
const char *type_system_name(const Type *type);
const Type *type_of_keyword(Span keyword);

/* Makes a class or a value type. One that has its own element type, such as System.Int32, becomes
 * the primitive type. */
const Type *type_named(Arena *arena, Type type);

/* An array, a pointer or a by-ref. */
const Type *type_around(Arena *arena, ElementType element, const Type *inner, uint32_t rank);

TypeList type_list_create(Arena *arena, uint32_t count);

/* The type arguments to substitute in a signature. Type variables beyond these lists stay
 * variables. */
typedef struct Generics {
    TypeList of_type, of_method;
} Generics;

/* Each variable of a method and of its type stands for itself, by its name. */
Generics generics_by_name(Arena *arena, DebugModule *module, uint32_t method);

/* A copy of the argument that stands for this variable. */
const Type *type_standing_for(Arena *arena, const Type *argument, const Type *variable);

/* Makes each argument of a type that is defined in its module stand for that type's own variable.
 */
void type_mark_arguments(Arena *arena, const Type *type);

/* A damaged signature reads as `object`. */
const Type *type_from_signature(Arena *arena, DebugModule *module, Cursor *signature,
                                const Generics *generics);
const Type *type_from_token(Arena *arena, DebugModule *module, Token token,
                            const Generics *generics);

/* Of a method or a property. */
typedef struct Signature {
    const Type *result;
    TypeList parameters;
    uint32_t generic_count;
} Signature;

Signature signature_read(Arena *arena, DebugModule *module, Span blob, const Generics *generics);
Signature signature_of_method(Arena *arena, DebugModule *module, uint32_t method,
                              const Generics *generics);

/* Of the method that a call in the module names, with the call's type arguments substituted. */
Signature signature_of_call(Arena *arena, DebugModule *module, Token callee,
                            const Generics *generics);
TypeList method_spec_arguments(Arena *arena, DebugModule *module, uint32_t row,
                               const Generics *generics);

/* A copy that refers to nothing in the original's arena. */
const Type *type_copy(Arena *arena, const Type *type);

/* The names of tuples' elements make no difference. */
bool type_equal(const Type *a, const Type *b);
bool type_is(const Type *type, const char *space, const char *name);
bool type_is_value(const Type *type);

static inline bool type_is_array(const Type *type)
{
    return type && (type->element == ELEMENT_VECTOR || type->element == ELEMENT_ARRAY);
}

/* The first argument, or null. */
static inline const Type *type_inner(const Type *type)
{
    return type && type->arguments.count ? type->arguments.items[0] : NULL;
}

static inline const Type *type_without_by_ref(const Type *type)
{
    return type && type->element == ELEMENT_BY_REF ? type_inner(type) : type;
}

/* The T of a Nullable<T>; or null. */
const Type *type_nullable_of(const Type *type);

/* The T of a Nullable<T>; or else the type itself. */
static inline const Type *type_without_nullable(const Type *type)
{
    return type_nullable_of(type) ? type_nullable_of(type) : type;
}

enum {
    TUPLE_REST = 7 /* The index of the argument that holds a long tuple's other elements. */
};

/* Zero unless it is a tuple. */
uint32_t type_tuple_size(const Type *type);
const Type *type_tuple_element(const Type *tuple, uint32_t index);

/* Gives its tuples the names that the compiler listed for a variable of this type: in a PDB's
 * record, or else in an attribute of the owner. */
const Type *type_with_recorded_names(Arena *arena, const Type *type, Span record);
const Type *type_with_declared_names(Arena *arena, const Type *type, const Metadata *metadata,
                                     Token owner);
