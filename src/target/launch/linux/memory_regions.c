#include "target/launch/memory_regions.h"

#include <stdlib.h>

#include "target/launch/linux/procfs.h"

enum {
    FIELDS_BEFORE_NAME = 3 /* In /proc/ID/maps, after the addresses and the permissions. */
};

static MemoryRegion parse_region(Arena *arena, Span line)
{
    char *dash;
    uint64_t start = strtoull(arena_string(arena, span_split(&line, ' ')), &dash, 16);
    uint64_t end = strtoull(dash + (*dash != '\0'), NULL, 16);
    Span permissions = span_split(&line, ' ');
    for (int i = 0; i < FIELDS_BEFORE_NAME; i++)
        span_split(&line, ' ');
    return (MemoryRegion){start, end - start, arena_string(arena, span_trim(line)),
                          .is_executable = span_at(permissions, 2) == 'x'};
}

void process_list_regions(Arena *arena, ProcessId id, MemoryRegions *regions)
{
    for (Span maps = process_file(arena, id, "maps"); maps.size;)
        VECTOR_PUSH(regions, parse_region(arena, span_split(&maps, '\n')));
}
