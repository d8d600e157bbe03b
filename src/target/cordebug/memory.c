#include "target/cordebug/memory.h"

#include "target/cordebug/process_private.h"
#include "target/launch/memory_regions.h"

enum {
    MEMORY_PAGE_SIZE = 4096
};

bool clr_read_memory(ClrProcess *process, uint64_t address, uint32_t size, Buffer *bytes)
{
    size_t read = 0;
    COM_CALL(ICorDebugProcess, ReadMemory, process->controller, address, size,
             buffer_extend(bytes, size), &read);
    if (read != size)
        bytes->size -= size;
    return read == size;
}

void clr_read_readable(ClrProcess *process, uint64_t address, uint32_t size, Buffer *bytes)
{
    for (uint32_t piece; size; address += piece, size -= piece) {
        piece = MINIMUM(size, MEMORY_PAGE_SIZE - (uint32_t)(address % MEMORY_PAGE_SIZE));
        if (!clr_read_memory(process, address, piece, bytes))
            return;
    }
}

bool clr_read_pointer(ClrProcess *process, uint64_t address, uint64_t *pointer)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    bool is_read = clr_read_memory(process, address, sizeof *pointer, &bytes);
    *pointer = load_little_endian(buffer_span(&bytes));
    return is_read;
}

static bool continues(const Mapping *last, const Mapping *next)
{
    return *next->name && strcmp(last->name, next->name) == 0 &&
           next->range.start == last->range.start + last->range.size;
}

void clr_list_mappings(const ClrProcess *process, Arena *arena, Mappings *mappings)
{
    CLEANUP(vector_deinit) MemoryRegions regions = {0};
    process_list_regions(arena, process->id, &regions);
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

bool clr_mapping_is_native(ClrProcess *process, const Mapping *mapping)
{
    const Span magic = SPAN("\x7F"
                            "ELF");
    CLEANUP(buffer_deinit) Buffer start = {0};
    return mapping->has_code &&
           clr_read_memory(process, mapping->range.start, (uint32_t)magic.size, &start) &&
           span_equal(buffer_span(&start), magic);
}
