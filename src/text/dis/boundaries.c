/* Bounds an item of unknown size by the next address at which anything is known to start. */
#include "syntax/defaults.h"
#include "text/dis/parts.h"

enum {
    LONGEST_GUESS = 1 << 16, /* Among native code. */
    ENTRY_POINT_OFFSET = 16, /* In the optional header. */
    IMPORT_FIELDS = 5,
};

bool knows_all_boundaries(const Subject *subject)
{
    const Image *image = &subject->module.image;
    return image->settings.cli_flags & CLI_IL_ONLY && !image->ready_to_run_header.size;
}

static void add_part(Subject *subject, Span part)
{
    const Image *image = &subject->module.image;
    if (part.size)
        VECTOR_PUSH(&subject->boundaries,
                    image_rva_of(image, (size_t)(part.data - image->bytes.data)));
}

/* The directories, and what those for start-up and for debugging lead to. */
static void add_directories(Subject *subject)
{
    const Image *image = &subject->module.image;
    Numbers *boundaries = &subject->boundaries;
    for (size_t i = 0; i < PE_DIRECTORY_COUNT; i++)
        if (i != PE_DIRECTORY_CERTIFICATES)
            VECTOR_PUSH(boundaries, image->directories[i].rva);
    VECTOR_PUSH(boundaries, load_u32(image->optional_header.data + ENTRY_POINT_OFFSET));
    Cursor import =
        cursor_over(image_from_rva(image, image->directories[PE_DIRECTORY_IMPORTS].rva));
    for (size_t field = 0; field < IMPORT_FIELDS; field++)
        VECTOR_PUSH(boundaries, cursor_u32(&import));
    Cursor name =
        cursor_over(image_from_rva(image, image->directories[PE_DIRECTORY_IMPORT_ADDRESSES].rva));
    VECTOR_PUSH(boundaries, cursor_u32(&name));
    for (size_t i = 0; i < debug_directory_entry_count(image); i++)
        add_part(subject, debug_directory_entry_data(image, i));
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
    add_part(subject, module->image.strong_name);
    add_part(subject, module->image.vtable_fixups);
    add_directories(subject);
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
    return (uint32_t)MINIMUM(room, knows_all_boundaries(subject) ? LARGEST_DATA : LONGEST_GUESS);
}
