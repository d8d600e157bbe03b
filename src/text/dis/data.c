/* `.data`: the initial values of fields. */
#include "text/dis/data.h"

#include "format/metadata/fingerprint.h"
#include "format/pe/writer.h"
#include "syntax/defaults.h"
#include "text/dis/parts.h"

void print_data_label(Printer *printer, uint32_t address)
{
    const Subject *subject = printer->subject;
    print(printer, "D_");
    buffer_decimal(printer->text, subject->data[data_index_of(subject, address)].label);
}

static void print_zeros(Printer *printer, const char *directive, size_t count)
{
    if (count)
        buffer_format(printer->text, "%sint8[%zu]\n", directive, count);
}

/* The padding is written out, so that the item is aligned even for an assembler that adds none. */
static void print_alignment(Printer *printer, const char *directive, uint32_t address,
                            DataExtent extent, size_t *filled)
{
    uint32_t alignment = MAXIMUM(extent.packing, extent.unit);
    if (!alignment || alignment & (alignment - 1) || alignment > LARGEST_DATA_ALIGNMENT)
        return;
    uint32_t remainder = extent.packing ? address % alignment : 0;
    size_t padding =
        printer_conventions(printer)->copies_data_layout ? 0 : (remainder - *filled) % alignment;
    print_zeros(printer, directive, padding);
    *filled += padding;
    printer->data_outline += data_outline_of(padding, 0, 0);
    if (!remainder && alignment <= DEFAULT_DATA_ALIGNMENT)
        return;
    PRINT_NOTE(printer, NOTE_ALIGN, "%u %u", alignment, remainder);
    printer->data_outline += data_outline_of(0, alignment, remainder);
}

/* For text that copies the layout: the small gap that the image has between two items, under a
 * label. */
static void print_gap(Printer *printer, const char *directive, uint32_t address, uint32_t size)
{
    const Numbers *addresses = &printer->subject->data_addresses;
    size_t index = data_index_of(printer->subject, address);
    uint32_t gap = index + 1 < addresses->count ? addresses->items[index + 1] - address - size : 0;
    if (gap && gap < DEFAULT_DATA_ALIGNMENT)
        buffer_format(printer->text, "%sI_%08X = int8[%u]\n", directive, address + size, gap);
}

/* Many trailing zeros are written as a count, whether the file stores them or the loader adds
 * them. */
static void print_contents(Printer *printer, const char *directive, Span stored, size_t size)
{
    bool counts_zeros = !printer_conventions(printer)->copies_data_layout;
    size_t written = stored.size;
    while (counts_zeros && written && !stored.data[written - 1])
        written--;
    if (counts_zeros && size - written < LEAST_COUNTED_ZEROS)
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

/* `filled` counts the bytes so far in each section. */
static void print_piece(Printer *printer, size_t index, size_t filled[DATA_SECTION_COUNT])
{
    static const char *const directives[DATA_SECTION_COUNT] = {".data ", ".data tls ",
                                                               ".data cil "};
    const Image *image = &printer->subject->module.image;
    uint32_t address = printer->subject->data_addresses.items[index];
    DataExtent extent = printer->subject->data[index].extent;
    if (!data_lies_within(image, address, extent.size))
        printer_fail(printer, "the %u bytes of data at RVA 0x%x lie outside the file's sections",
                     extent.size, address);
    if (filled[DATA_SECTION_WRITABLE] + filled[DATA_SECTION_PER_THREAD] +
            filled[DATA_SECTION_CONSTANT] + extent.size >
        LARGEST_DATA)
        printer_fail(printer, "the fields have more than %d MB of data", LARGEST_DATA >> 20);
    if (printer->failed)
        return;

    DataSection section = printer->subject->data[index].section;
    print_alignment(printer, directives[section], address, extent, &filled[section]);
    start_line(printer, directives[section]);
    print_data_label(printer, address);
    print(printer, " = bytearray ");
    Span stored = image_from_rva(image, address);
    stored.size = MINIMUM(stored.size, extent.size);
    size_t size = extent.is_guessed ? ALIGN_UP(extent.size, DEFAULT_DATA_ALIGNMENT) : extent.size;
    print_contents(printer, directives[section], stored, size);
    if (printer_conventions(printer)->copies_data_layout)
        print_gap(printer, directives[section], address, extent.size);
    filled[section] += size;
    printer->data_outline += data_outline_of(size, 0, 0);
}

void print_data(Printer *printer)
{
    size_t count = printer->subject->data_addresses.count, filled[DATA_SECTION_COUNT] = {0};
    CLEANUP(arena_deinit) Arena arena = {0};
    size_t *by_label = ARENA_NEW(&arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        by_label[printer->subject->data[i].label] = i;
    for (size_t label = 0; label < count && !printer->failed; label++)
        print_piece(printer, by_label[label], filled);
}
