#include "target/memory.h"

#include "format/pe/image.h"
#include "target/cordebug/process_private.h"
#include "target/launch/memory_regions.h"

enum {
    MEMORY_PAGE_SIZE = 4096
};

bool target_read_memory(Target *target, uint64_t address, uint32_t size, Buffer *bytes)
{
    size_t read = 0;
    COM_CALL(ICorDebugProcess, ReadMemory, target->controller, address, size,
             buffer_extend(bytes, size), &read);
    if (read != size)
        bytes->size -= size;
    return read == size;
}

void target_read_readable(Target *target, uint64_t address, uint32_t size, Buffer *bytes)
{
    for (uint32_t piece; size; address += piece, size -= piece) {
        piece = MINIMUM(size, MEMORY_PAGE_SIZE - (uint32_t)(address % MEMORY_PAGE_SIZE));
        if (!target_read_memory(target, address, piece, bytes))
            return;
    }
}

bool target_read_pointer(Target *target, uint64_t address, uint64_t *pointer)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    bool is_read = target_read_memory(target, address, sizeof *pointer, &bytes);
    *pointer = load_little_endian(buffer_span(&bytes));
    return is_read;
}

static bool continues(const Mapping *last, const Mapping *next)
{
    return *next->name && strcmp(last->name, next->name) == 0 &&
           next->range.start == last->range.start + last->range.size;
}

void target_list_mappings(const Target *target, Arena *arena, Mappings *mappings)
{
    CLEANUP(vector_deinit) MemoryRegions regions = {0};
    process_list_regions(arena, target->id, &regions);
    VECTOR_EACH (region, &regions) {
        Mapping next = {{region->start, region->size}, region->name, region->is_executable};
        if (mappings->count && continues(VECTOR_LAST(mappings), &next)) {
            VECTOR_LAST(mappings)->range.size += next.range.size;
            VECTOR_LAST(mappings)->has_code |= next.has_code;
        } else {
            VECTOR_PUSH(mappings, next);
        }
    }
}

bool target_mapping_is_native(Target *target, const Mapping *mapping)
{
    CLEANUP(buffer_deinit) Buffer start = {0};
    return mapping->has_code &&
           target_read_memory(target, mapping->range.start, MEMORY_PAGE_SIZE, &start) &&
           (span_starts_with(buffer_span(&start), SPAN("\177ELF")) ||
            image_is_native(buffer_span(&start)));
}
