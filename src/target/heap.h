/* What the runtime knows of objects and types that are given by their addresses. None of this runs
 * the program's code. An object's address holds only while target_epoch stays the same. */
#pragma once

#include "base/macros.h"
#include "format/metadata/schema.h"
#include "target/handles.h"

/* How the runtime lays out objects. */
enum {
    POINTER_SIZE = 8,
    BOX_CONTENT_OFFSET = POINTER_SIZE,
    LENGTH_OFFSET = POINTER_SIZE, /* Of a string, and of an array. */
    STRING_UNITS_OFFSET = 12,
    ARRAY_SIZES_OFFSET =
        16, /* An array with dimensions has their sizes, then their lower bounds. */
};

/* A counter that changes whenever the process has run, or the debugger has set a value. */
unsigned target_epoch(const Target *target);

/* An object starts with the address of its type's method table. target_type_method_table returns
 * zero for a type that the runtime has not loaded. target_type_of_method_table returns null for an
 * address that is not a method table, and before .NET 10 for a generic type. */
uint64_t target_type_method_table(TargetType *type);
TargetType *target_type_of_method_table(Target *target, uint64_t table);

/* For a box, the type of its content. The runtime's library copies all of a string to answer. */
TargetType *target_type_of_object(Target *target, uint64_t object);

typedef struct TargetFieldOffset {
    Token field;
    uint32_t offset; /* From the start of an object, or of an unboxed struct. */
} TargetFieldOffset;

typedef VECTOR(TargetFieldOffset) TargetFieldOffsets;

/* Appends the offsets of the `count` instance fields that the type itself declares. */
void target_field_offsets(Target *target, uint64_t table, uint32_t count,
                          TargetFieldOffsets *offsets);

typedef enum TargetInitialisation {
    TARGET_INITIALISATION_UNKNOWN, /* .NET 8 does not tell it for generic types. */
    TARGET_INITIALISATION_PENDING, /* The type's initialiser has not run, or is running now. */
    TARGET_INITIALISATION_DONE,
    TARGET_INITIALISATION_FAILED,
} TargetInitialisation;

TargetInitialisation target_type_initialisation(Target *target, uint64_t table);

/* The thread that is inside `lock (object)`; or zero. Fails if the runtime cannot tell. */
MUST_CHECK bool target_lock_owner(Target *target, uint64_t object, ThreadId *owner);

typedef struct MonitorWait {
    uint64_t object;   /* Zero if the thread waits for no monitor. */
    bool is_for_pulse; /* The thread is in Monitor.Wait, and not trying to enter. */
} MonitorWait;

MonitorWait target_thread_monitor(Target *target, ThreadId thread);

/* The hash code that the object's header holds; or zero. */
uint32_t target_hash_code(Target *target, uint64_t object);

/* The method that a delegate with one target calls. Fails for a method without metadata. */
MUST_CHECK bool target_delegate_method(Target *target, uint64_t delegate, TargetModule **module,
                                       Token *method);
