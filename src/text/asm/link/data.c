/* Places `.data` in the image. */
#include "format/metadata/fingerprint.h"
#include "syntax/defaults.h"
#include "text/asm/link/linker.h"

typedef void ItemVisit(Linker *linker, DataItem *item);

static void visit_items(Linker *linker, DataKind kind, ItemVisit *visit)
{
    VECTOR_EACH (method, &linker->unusual_methods)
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
    Buffer *section = item->kind == DATA_CONSTANT ? &linker->constant_data : &linker->writable_data;
    bool is_compiled = is_exact_at(linker->program, item->place) && item->label.size;
    uint32_t alignment = item->alignment ? item->alignment
                         : is_compiled   ? DEFAULT_DATA_ALIGNMENT
                                         : 1;
    while (section->size % alignment != item->remainder)
        buffer_u8(section, 0);
    item->offset = (uint32_t)section->size;
    buffer_add(section, item->bytes);
    if (item->kind == DATA_CONSTANT)
        linker->constant_data_alignment = MAXIMUM(linker->constant_data_alignment, alignment);
    linker->data_outline += data_outline_of(item->bytes.size, item->alignment, item->remainder);
    DataItem **last = &linker->last_labelled_data;
    if (item->label.size) {
        MapEntry *entry = map_insert(&linker->data_labels, item->label);
        if (entry->pointer)
            LINK_ERROR(linker, item->place, "there is other data with the label `%.*s`",
                       SPAN_ARGS(item->label));
        entry->pointer = *last = item;
    }
    if (*last && (*last)->kind == item->kind)
        (*last)->extent = (uint32_t)section->size - (*last)->offset;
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
        uint64_t address = settings->image_base +
                           data_address(linker, find_data(linker, pointer->label, item->place));
        uint32_t place = data_address(linker, item) + pointer->offset;
        uint8_t *bytes = data_at(linker, place, settings->is_64_bit ? 8 : 4);
        if (!bytes)
            continue;
        store_u32(bytes, (uint32_t)address);
        if (settings->is_64_bit)
            store_u32(bytes + 4, (uint32_t)(address >> 32));
        VECTOR_PUSH(&linker->native.pointers, place);
        give_up_il_only(linker);
    }
}

void place_data(Linker *linker)
{
    if (!conventions_of(linker->options).without_data_alignment && has_loose_text(linker->program))
        align_data_to_fields(linker);
    visit_items(linker, DATA_WRITABLE, place_item);
    place_thread_data(linker);
    reserve_export_slots(linker, writable_rva(linker));
    visit_items(linker, DATA_CONSTANT, place_item);
}

void bind_data(Linker *linker, uint32_t constant_data_rva)
{
    linker->constant_data_rva = constant_data_rva;
    linker->native.pointers.count = 0;
    for (DataKind kind = DATA_WRITABLE; kind <= DATA_PER_THREAD; kind++)
        visit_items(linker, kind, write_pointers);
    link_native(linker);
}

const DataItem *find_data(Linker *linker, Span label, TextPlace place)
{
    const DataItem *item = map_get_pointer(&linker->data_labels, label);
    if (!item)
        LINK_ERROR(linker, place, "there is no `.data` with the label `%.*s`", SPAN_ARGS(label));
    return item;
}

uint32_t data_address(const Linker *linker, const DataItem *item)
{
    if (!item)
        return 0;
    return (item->kind == DATA_CONSTANT ? linker->constant_data_rva : writable_rva(linker)) +
           item->offset;
}

const Span *field_data_in(Linker *linker, const Image *image)
{
    Span *data = ARENA_NEW(&linker->arena, Span, linker->field_items.count);
    for (size_t i = 0; i < linker->field_items.count; i++) {
        const DataItem *item = linker->field_items.items[i];
        data[i] = image_from_rva(image, data_address(linker, item));
        data[i].size = MINIMUM(data[i].size, item->extent);
    }
    return data;
}

uint8_t *data_at(Linker *linker, uint32_t rva, size_t size)
{
    bool is_constant = rva >= linker->constant_data_rva;
    const Buffer *section = is_constant ? &linker->constant_data : &linker->writable_data;
    size_t offset = rva - (is_constant ? linker->constant_data_rva : writable_rva(linker));
    return offset < section->size && size <= section->size - offset ? section->data + offset : NULL;
}
