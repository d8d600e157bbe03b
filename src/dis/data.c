/* `.data`: the initial values of fields. The image does not say how long one is; its field's type
 * does. */
#include <stdlib.h>

#include "dis/parts.h"
#include "pe/writer.h"
#include "syntax/defaults.h"

enum {
    LEAST_COUNTED_ZEROS = 4096
};

/* In the order in which the assembler places them. */
typedef enum Home {
    HOME_WRITABLE,
    HOME_PER_THREAD,
    HOME_CONSTANT,
    HOME_COUNT,
} Home;

typedef struct Extent {
    uint32_t size;    /* Zero if the type is defined elsewhere, or has no stated size. */
    uint32_t packing; /* Of its class. */
    uint32_t unit;    /* The size of a plain number. */
    bool is_guessed;  /* It then fills whole words, so that the next guess is the same. */
} Extent;

static Extent extent_of_field(const Metadata *metadata, uint32_t field)
{
    Cursor signature = cursor_at(metadata_blob(metadata, FIELD_SIGNATURE, field), 1);
    signature_skip_modifiers(&signature);
    ElementType element = cursor_u8(&signature);
    Token type = element == ELEMENT_VALUE_TYPE ? signature_type_token(&signature) : 0;
    if (token_table(type) != TABLE_TYPE_DEF)
        return (Extent){element_size(element), .unit = element_size(element)};
    uint32_t layout = metadata_find_first(metadata, CLASS_LAYOUT_PARENT, type);
    return (Extent){.size = metadata_number(metadata, CLASS_LAYOUT_SIZE, layout),
                    .packing = metadata_number(metadata, CLASS_LAYOUT_PACKING, layout)};
}

uint32_t stored_data_address(const Metadata *metadata, uint32_t field)
{
    uint32_t row = metadata_find_first(metadata, FIELD_RVA_FIELD, token_make(TABLE_FIELD, field));
    return field ? metadata_number(metadata, FIELD_RVA_ADDRESS, row) : 0;
}

static bool lies_within(const Image *image, uint32_t address, uint32_t size)
{
    return address && size <= LARGEST_DATA &&
           MAXIMUM(size, 1) <=
               (uint64_t)image_from_rva(image, address).size + image_zeros_after(image, address);
}

/* The C++ compiler gives `__ImageBase` the address zero, which is no data. */
uint32_t field_data_address(const Subject *subject, uint32_t field)
{
    const Module *module = &subject->module;
    uint32_t address = stored_data_address(&module->metadata, field);
    return address && lies_within(&module->image, address,
                                  extent_of_field(&module->metadata, field).size)
               ? address
               : 0;
}

/* Zero for a row that is no field's own. */
static uint32_t field_of_row(const Metadata *metadata, uint32_t row)
{
    Token field = metadata_token(metadata, FIELD_RVA_FIELD, row);
    return metadata_has(metadata, field) ? token_row(field) : 0;
}

static uint32_t size_of_fixup(const VtableFixup *fixup)
{
    return fixup->count * fixup_slot_size(fixup->flags);
}

void index_data(Subject *subject)
{
    const Metadata *metadata = &subject->module.metadata;
    Numbers *addresses = &subject->data_addresses;
    ROWS_EACH (row, metadata_all(metadata, TABLE_FIELD_RVA))
        if (field_data_address(subject, field_of_row(metadata, row)))
            VECTOR_PUSH(addresses, field_data_address(subject, field_of_row(metadata, row)));
    VECTOR_EACH (fixup, &subject->native.fixups)
        VECTOR_PUSH(addresses, fixup->rva);
    VECTOR_SORT(addresses, compare_u32);
    size_t distinct = 0;
    VECTOR_EACH (address, addresses)
        if (!distinct || *address != addresses->items[distinct - 1])
            addresses->items[distinct++] = *address;
    addresses->count = distinct;
}

static size_t index_of(const Numbers *addresses, uint32_t address)
{
    const uint32_t *found =
        bsearch(&address, addresses->items, addresses->count, sizeof address, compare_u32);
    return (size_t)(found - addresses->items);
}

static Home home_of(const Subject *subject, uint32_t address)
{
    const Image *image = &subject->module.image;
    PeRange per_thread = subject->native.thread_data;
    return address - per_thread.rva < per_thread.size                              ? HOME_PER_THREAD
           : image_is_writable(image, address) && !image->ready_to_run_header.size ? HOME_WRITABLE
                                                                                   : HOME_CONSTANT;
}

/* Labels count up by home and address; or, in text for comparing, by the names of the fields. */
void label_data(Subject *subject)
{
    const Metadata *metadata = &subject->module.metadata;
    size_t count = subject->data_addresses.count;
    uint32_t *labels = subject->data_labels = ARENA_NEW(&subject->arena, uint32_t, count),
             given = 0;
    memset(labels, UINT8_MAX, count * sizeof *labels);
    Rows all_fields = metadata_all(metadata, TABLE_FIELD);
    ROWS_EACH (field, subject->options->diffable
                          ? sort_rows(metadata, all_fields, FIELD_NAME, &subject->arena)
                          : (Rows){0}) {
        uint32_t address = field_data_address(subject, field);
        uint32_t *label = address ? &labels[index_of(&subject->data_addresses, address)] : NULL;
        if (label && *label == UINT32_MAX)
            *label = given++;
    }
    for (Home home = 0; home < HOME_COUNT; home++)
        for (size_t i = 0; i < count; i++)
            if (labels[i] == UINT32_MAX &&
                (subject->options->dialect.like_ildasm ||
                 home_of(subject, subject->data_addresses.items[i]) == home))
                labels[i] = given++;
}

void print_data_label(Printer *printer, uint32_t address)
{
    print(printer, "D_");
    buffer_decimal(
        printer->text,
        printer->subject->data_labels[index_of(&printer->subject->data_addresses, address)]);
}

static void print_zeros(Printer *printer, const char *directive, size_t count)
{
    if (count)
        buffer_format(printer->text, "%sint8[%zu]\n", directive, count);
}

/* The padding is written out, so that the item is aligned even for an assembler that adds none. */
static void print_alignment(Printer *printer, const char *directive, uint32_t address,
                            Extent extent, size_t *filled)
{
    uint32_t alignment = MAXIMUM(extent.packing, extent.unit);
    if (!alignment || alignment & (alignment - 1) || alignment > IMAGE_CONTENT_ALIGNMENT)
        return;
    uint32_t remainder = extent.packing ? address % alignment : 0;
    size_t padding = like_ildasm(printer) ? 0 : (remainder - *filled) % alignment;
    print_zeros(printer, directive, padding);
    *filled += padding;
    if (remainder || alignment > DEFAULT_DATA_ALIGNMENT)
        PRINT_NOTE(printer, NOTE_ALIGN, "%u %u", alignment, remainder);
}

/* ildasm instead keeps the small gap that the original has between two items, under a label. */
static void print_gap(Printer *printer, const char *directive, uint32_t address, uint32_t size)
{
    const Numbers *addresses = &printer->subject->data_addresses;
    size_t index = index_of(addresses, address);
    uint32_t gap = index + 1 < addresses->count ? addresses->items[index + 1] - address - size : 0;
    if (gap && gap < DEFAULT_DATA_ALIGNMENT)
        buffer_format(printer->text, "%sI_%08X = int8[%u]\n", directive, address + size, gap);
}

/* Many zeros at the end go by their count, whether the file has them or leaves them to the loader.
 */
static void print_contents(Printer *printer, const char *directive, Span stored, size_t size)
{
    size_t written = stored.size;
    while (!like_ildasm(printer) && written && !stored.data[written - 1])
        written--;
    if (!like_ildasm(printer) && size - written < LEAST_COUNTED_ZEROS)
        written = size;
    CLEANUP(buffer_deinit) Buffer extended = {0};
    if (written > stored.size) {
        buffer_add(&extended, stored);
        buffer_fill(&extended, 0, written - stored.size);
    }
    print_byte_block(printer, span_make(extended.size ? extended.data : stored.data, written));
    end_line(printer);
    print_zeros(printer, directive, size - written);
}

/* `filled` counts the bytes so far in each home. */
static void print_data_item(Printer *printer, uint32_t address, Extent extent,
                            size_t filled[HOME_COUNT])
{
    static const char *const directives[HOME_COUNT] = {".data ", ".data tls ", ".data cil "};
    const Image *image = &printer->subject->module.image;
    if (!lies_within(image, address, extent.size))
        printer_fail(printer, "the %u bytes of data at RVA 0x%x lie outside the file's sections",
                     extent.size, address);
    if (filled[HOME_WRITABLE] + filled[HOME_PER_THREAD] + filled[HOME_CONSTANT] + extent.size >
        LARGEST_DATA)
        printer_fail(printer, "the fields have more than %d MB of data", LARGEST_DATA >> 20);
    if (printer->failed)
        return;

    Home home = home_of(printer->subject, address);
    print_alignment(printer, directives[home], address, extent, &filled[home]);
    start_line(printer, directives[home]);
    print_data_label(printer, address);
    print(printer, " = bytearray ");
    Span stored = image_from_rva(image, address);
    stored.size = MINIMUM(stored.size, extent.size);
    size_t size = extent.is_guessed ? ALIGN_UP(extent.size, DEFAULT_DATA_ALIGNMENT) : extent.size;
    print_contents(printer, directives[home], stored, size);
    if (like_ildasm(printer))
        print_gap(printer, directives[home], address, extent.size);
    filled[home] += size;
}

static void widen(Printer *printer, Extent *extent, uint32_t address, Extent field)
{
    if (!field.size) {
        field.size = room_at(printer->subject, address);
        field.unit = like_ildasm(printer) ? 0 : DEFAULT_DATA_ALIGNMENT;
        extent->is_guessed = !like_ildasm(printer);
    }
    extent->size = MAXIMUM(extent->size, field.size);
    extent->packing = MAXIMUM(extent->packing, field.packing);
    extent->unit = MAXIMUM(extent->unit, field.unit);
}

void print_data(Printer *printer)
{
    const Metadata *metadata = printer->metadata;
    const Numbers *addresses = &printer->subject->data_addresses;
    CLEANUP(arena_deinit) Arena arena = {0};
    Extent *extents = ARENA_NEW(&arena, Extent, addresses->count);
    ROWS_EACH (row, metadata_all(metadata, TABLE_FIELD_RVA)) {
        uint32_t address = field_data_address(printer->subject, field_of_row(metadata, row));
        if (address)
            widen(printer, &extents[index_of(addresses, address)], address,
                  extent_of_field(metadata, field_of_row(metadata, row)));
    }
    VECTOR_EACH (fixup, &printer->subject->native.fixups) {
        Extent *extent = &extents[index_of(addresses, fixup->rva)];
        extent->size = MAXIMUM(extent->size, size_of_fixup(fixup));
    }
    size_t filled[HOME_COUNT] = {0};
    size_t *by_label = ARENA_NEW(&arena, size_t, addresses->count);
    for (size_t i = 0; i < addresses->count; i++)
        by_label[printer->subject->data_labels[i]] = i;
    for (size_t i = 0; i < addresses->count && !printer->failed; i++)
        print_data_item(printer, addresses->items[by_label[i]], extents[by_label[i]], filled);
}
