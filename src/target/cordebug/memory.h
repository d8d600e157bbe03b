/* The memory of a stopped process, which is read as it is without breakpoints. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "target/cordebug/handles.h"

/* The first appends all of the bytes or none, and the second as many as can be read. */
MUST_CHECK bool clr_read_memory(ClrProcess *process, uint64_t address, uint32_t size,
                                Buffer *bytes);
void clr_read_readable(ClrProcess *process, uint64_t address, uint32_t size, Buffer *bytes);

MUST_CHECK bool clr_read_pointer(ClrProcess *process, uint64_t address, uint64_t *pointer);

/* The neighbouring parts of the address space that one file fills, or one part without a file. */
typedef struct Mapping {
    ClrRange range;
    const char *name; /* A path; the kernel's word, such as [stack]; or empty. */
    bool has_code;
} Mapping;

typedef VECTOR(Mapping) Mappings;

/* Appends them in the order of their addresses. The names go into `arena`. */
void clr_list_mappings(const ClrProcess *process, Arena *arena, Mappings *mappings);

/* Whether it is an ELF file: the executable, or a shared library. */
bool clr_mapping_is_native(ClrProcess *process, const Mapping *mapping);
