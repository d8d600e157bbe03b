/* Places `.data` in the image. */
#include "syntax/defaults.h"
#include "text/asm/link/linker.h"

typedef void ItemVisit(Linker *linker, DataItem *item);

static void visit_items(Linker *linker, DataKind kind, ItemVisit *visit)
{
    VECTOR_EACH (method, &linker->program->methods)
        LIST_EACH (item, &(*method)->data)
            if (item->kind == kind)
                visit(linker, item);
    LIST_EACH (item, &linker->program->data)
        if (item->kind == kind)
            visit(linker, item);
}

static uint32_t writable_rva(const Linker *linker)
{
    return image_writable_data_rva(&linker->program->settings);
}

/* Compilers align each item so that it can be read as an array of any numeric type. Hand-written
 * items may rely on being contiguous, so only a note or a field's type adds padding to them. */
static void place_item(Linker *linker, DataItem *item)
{
    Buffer *section = item->kind == DATA_CONSTANT ? &linker->code : &linker->writable_data;
    bool is_compiled = is_exact_at(linker->program, item->place) && item->label.size;
    uint32_t alignment = item->alignment ? item->alignment
                         : is_compiled   ? DEFAULT_DATA_ALIGNMENT
                                         : 1;
    while (section->size % alignment != item->remainder)
        buffer_u8(section, 0);
    item->rva = (item->kind == DATA_CONSTANT ? linker->code_rva : writable_rva(linker)) +
                (uint32_t)section->size;
    buffer_add(section, item->bytes);
    if (item->label.size) {
        MapEntry *entry = map_insert(&linker->data_addresses, item->label);
        if (entry->value)
            LINK_ERROR(linker, item->place, "there is other data with the label `%.*s`",
                       SPAN_ARGS(item->label));
        entry->value = item->rva;
    }
}

/* Also reserves the word in which the loader stores the TLS index. */
static void place_thread_data(Linker *linker)
{
    Buffer *section = &linker->writable_data;
    buffer_align(section, section->size ? DEFAULT_DATA_ALIGNMENT : 1);
    size_t start = section->size;
    visit_items(linker, DATA_PER_THREAD, place_item);
    if (section->size == start)
        return;
    linker->native.thread_data =
        (PeRange){writable_rva(linker) + (uint32_t)start, (uint32_t)(section->size - start)};
    buffer_align(section, sizeof(uint32_t));
    linker->native.thread_index_rva = writable_rva(linker) + (uint32_t)section->size;
    buffer_u32(section, 0);
    give_up_il_only(linker);
}

static void write_pointers(Linker *linker, DataItem *item)
{
    const PeSettings *settings = &linker->program->settings;
    LIST_EACH (pointer, &item->pointers) {
        uint64_t address = settings->image_base + data_address(linker, pointer->label, item->place);
        uint8_t *bytes = data_at(linker, item->rva + pointer->offset, settings->is_64_bit ? 8 : 4);
        if (!bytes)
            continue;
        store_u32(bytes, (uint32_t)address);
        if (settings->is_64_bit)
            store_u32(bytes + 4, (uint32_t)(address >> 32));
        VECTOR_PUSH(&linker->native.pointers, item->rva + pointer->offset);
        give_up_il_only(linker);
    }
}

void link_data(Linker *linker)
{
    if (!conventions_of(linker->options).without_data_alignment && has_loose_text(linker->program))
        align_data_to_fields(linker);
    visit_items(linker, DATA_WRITABLE, place_item);
    place_thread_data(linker);
    reserve_export_slots(linker, writable_rva(linker));
    linker->code_rva = image_code_rva(&linker->program->settings, linker->writable_data.size);
    visit_items(linker, DATA_CONSTANT, place_item);
    for (DataKind kind = DATA_WRITABLE; kind <= DATA_PER_THREAD; kind++)
        visit_items(linker, kind, write_pointers);
}

uint32_t data_address(Linker *linker, Span label, TextPlace place)
{
    uint32_t address = (uint32_t)map_get(&linker->data_addresses, label);
    if (!address)
        LINK_ERROR(linker, place, "there is no `.data` with the label `%.*s`", SPAN_ARGS(label));
    return address;
}

uint8_t *data_at(Linker *linker, uint32_t rva, size_t size)
{
    bool is_constant = rva >= linker->code_rva;
    const Buffer *section = is_constant ? &linker->code : &linker->writable_data;
    size_t offset = rva - (is_constant ? linker->code_rva : writable_rva(linker));
    return offset < section->size && size <= section->size - offset ? section->data + offset : NULL;
}
