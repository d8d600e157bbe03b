/* What the runtime knows of objects and types that are given by their addresses. None of this runs
 * the program's code. An object's address holds only while clr_epoch stays the same. */
#pragma once

#include "base/macros.h"
#include "format/metadata/schema.h"
#include "target/cordebug/handles.h"

/* How the runtime lays out objects. */
enum {
    POINTER_SIZE = 8,
    BOX_CONTENT_OFFSET = POINTER_SIZE,
    LENGTH_OFFSET = POINTER_SIZE, /* Of a string, and of an array. */
    STRING_UNITS_OFFSET = 12,
    ARRAY_SIZES_OFFSET =
        16, /* An array with dimensions has their sizes, then their lower bounds. */
};

/* It changes whenever the process has run, and whenever the debugger has set a value. */
unsigned clr_epoch(const ClrProcess *process);

/* An object starts with the address of its type's method table. The first gives zero for a type
 * that the runtime has not loaded. The second gives null for an address that is no such table, and
 * before .NET 10 for a generic type. */
uint64_t clr_type_method_table(ClrType *type);
ClrType *clr_type_of_method_table(ClrProcess *process, uint64_t table);

/* For a box, the type of its content. The runtime's library copies all of a string to answer. */
ClrType *clr_type_of_object(ClrProcess *process, uint64_t object);

typedef struct ClrFieldOffset {
    Token field;
    uint32_t offset; /* From the start of an object, or of an unboxed struct. */
} ClrFieldOffset;

typedef VECTOR(ClrFieldOffset) ClrFieldOffsets;

/* Appends the offsets of the `count` instance fields that the type itself declares. */
void clr_field_offsets(ClrProcess *process, uint64_t table, uint32_t count,
                       ClrFieldOffsets *offsets);

typedef enum ClrInitialisation {
    CLR_INITIALISATION_UNKNOWN, /* .NET 8 does not tell it for generic types. */
    CLR_INITIALISATION_PENDING, /* The type's initialiser has not run, or is running now. */
    CLR_INITIALISATION_DONE,
    CLR_INITIALISATION_FAILED,
} ClrInitialisation;

ClrInitialisation clr_type_initialisation(ClrProcess *process, uint64_t table);

/* The thread that is inside `lock (object)`; or zero. Fails if the runtime cannot tell. */
MUST_CHECK bool clr_lock_owner(ClrProcess *process, uint64_t object, ClrThreadId *owner);

/* The hash code that the object's header holds; or zero. */
uint32_t clr_hash_code(ClrProcess *process, uint64_t object);

/* The method that a delegate with one target calls. Fails for a method without metadata. */
MUST_CHECK bool clr_delegate_method(ClrProcess *process, uint64_t delegate, ClrModule **module,
                                    Token *method);
