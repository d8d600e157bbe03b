/* The memory of a stopped process, which is read as it is without breakpoints. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "target/handles.h"

/* target_read_memory appends all of the bytes or none. target_read_readable appends as many as can
 * be read. */
MUST_CHECK bool target_read_memory(Target *target, uint64_t address, uint32_t size, Buffer *bytes);
void target_read_readable(Target *target, uint64_t address, uint32_t size, Buffer *bytes);

MUST_CHECK bool target_read_pointer(Target *target, uint64_t address, uint64_t *pointer);

/* The adjacent memory regions that map one file, or a single region without a file. */
typedef struct Mapping {
    AddressRange range;
    const char *name; /* A path; the kernel's word, such as [stack]; or empty. */
    bool has_code;
} Mapping;

typedef VECTOR(Mapping) Mappings;

/* Appends them in the order of their addresses. The names go into `arena`. */
void target_list_mappings(const Target *target, Arena *arena, Mappings *mappings);

/* Whether it is the executable or a shared library, and no assembly. */
bool target_mapping_is_native(Target *target, const Mapping *mapping);
