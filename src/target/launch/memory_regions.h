/* The parts of a process's address space that are in use. */
#pragma once

#include "target/launch/processes.h"

typedef struct MemoryRegion {
    uint64_t start, size;
    const char *name; /* A mapped file's path, a label such as "[stack]", or empty. */
    bool is_executable;
} MemoryRegion;

typedef VECTOR(MemoryRegion) MemoryRegions;

/* Appends them in the order of their addresses. The names come from `arena`. */
void process_list_regions(Arena *arena, ProcessId id, MemoryRegions *regions);
