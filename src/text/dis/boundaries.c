/* Bounds an item of unknown size by the next address at which anything is known to start. */
#include "text/dis/parts.h"

static void add_part(Subject *subject, Span part)
{
    const Image *image = &subject->module.image;
    for (size_t i = 0; part.size && i < image_section_count(image); i++) {
        ImageSection section = image_section(image, i);
        uint64_t offset = (uint64_t)(part.data - image->bytes.data) - section.file_offset;
        if (offset < section.file_size)
            VECTOR_PUSH(&subject->boundaries, section.rva + (uint32_t)offset);
    }
}

void index_boundaries(Subject *subject)
{
    const Module *module = &subject->module;
    ROWS_EACH (method, metadata_all(&module->metadata, TABLE_METHOD)) {
        uint32_t address = metadata_number(&module->metadata, METHOD_RVA, method);
        if (address)
            VECTOR_PUSH(&subject->boundaries, address);
    }
    VECTOR_EACH (address, &subject->data_addresses)
        VECTOR_PUSH(&subject->boundaries, *address);
    for (size_t i = 0; i < image_section_count(&module->image); i++) {
        ImageSection section = image_section(&module->image, i);
        VECTOR_PUSH(&subject->boundaries, section.rva + section.memory_size);
    }
    PeRange per_thread = subject->native.thread_data;
    VECTOR_PUSH(&subject->boundaries, per_thread.rva + per_thread.size);
    add_part(subject, module->image.metadata);
    add_part(subject, module->image.managed_resources);
    VECTOR_SORT(&subject->boundaries, compare_u32);
}

uint32_t room_at(const Subject *subject, uint32_t address)
{
    const Numbers *boundaries = &subject->boundaries;
    size_t low = 0, high = boundaries->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (boundaries->items[middle] <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const Image *image = &subject->module.image;
    uint64_t room = image_from_rva(image, address).size + image_zeros_after(image, address);
    if (low < boundaries->count)
        room = MINIMUM(room, boundaries->items[low] - address);
    return (uint32_t)MINIMUM(room, LONGEST_GUESS);
}
