/* `.vtfixup`, `.vtentry` and `.export`. */
#include "dis/parts.h"
#include "syntax/literal.h"
#include "syntax/phrase.h"

static int compare_slots(const void *a, const void *b)
{
    return COMPARE(((const Export *)a)->slot_rva, ((const Export *)b)->slot_rva);
}

/* Sound tables share no bytes, so together they are no larger than the image. */
void index_native_slots(Subject *subject)
{
    native_parts_read(&subject->native, &subject->module.image);
    VECTOR_SORT(&subject->native.exports, compare_slots);
    uint64_t table = 0, bytes_read = 0;
    VECTOR_EACH (fixup, &subject->native.fixups) {
        Cursor slots = cursor_over(image_from_rva(&subject->module.image, fixup->rva));
        table++;
        for (uint32_t slot = 1; slot <= fixup->count && !slots.failed; slot++) {
            Token method = cursor_u32(&slots);
            cursor_skip(&slots, fixup_slot_size(fixup->flags) - sizeof method);
            if (metadata_has(&subject->module.metadata, method))
                map_put(&subject->native_slots, MAP_KEY(method), table << 32 | slot);
        }
        bytes_read += slots.offset;
        if (bytes_read > subject->module.image.bytes.size)
            return;
    }
}

/* The index of the first export whose slot is not before this one. */
static size_t first_export_from(const NativeParts *native, uint32_t slot_rva)
{
    size_t low = 0, high = native->exports.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (native->exports.items[middle].slot_rva < slot_rva)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void print_vtable_fixups(Printer *printer)
{
    VECTOR_EACH (fixup, &printer->subject->native.fixups) {
        buffer_format(printer->text, ".vtfixup [%u] ", fixup->count);
        spell_flags(printer->text, PHRASES_FIXUP, fixup->flags);
        print(printer, "at ");
        print_data_label(printer, fixup->rva);
        end_line(printer);
    }
}

void print_native_entry(Printer *printer, Token method)
{
    const NativeParts *native = &printer->subject->native;
    uint64_t place = map_get(&printer->subject->native_slots, MAP_KEY(method));
    if (!place)
        return;
    uint32_t table = (uint32_t)(place >> 32), slot = (uint32_t)place;
    start_line(printer, ".vtentry ");
    buffer_format(printer->text, "%u : %u\n", table, slot);
    const VtableFixup *fixup = &native->fixups.items[table - 1];
    uint32_t slot_rva = fixup->rva + (slot - 1) * fixup_slot_size(fixup->flags);
    for (size_t i = first_export_from(native, slot_rva);
         i < native->exports.count && native->exports.items[i].slot_rva == slot_rva; i++) {
        const Export *export = &native->exports.items[i];
        start_line(printer, ".export ");
        buffer_format(printer->text, "[%u] as ", export->ordinal);
        speller_simple_name(&printer->speller, printer->text, export->name);
        end_line(printer);
    }
}
