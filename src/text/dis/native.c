/* `.vtfixup`, `.vtentry` and `.export`. */
#include <stdlib.h>

#include "syntax/literal.h"
#include "syntax/phrase.h"
#include "text/dis/parts.h"

static int compare_slots(const void *a, const void *b)
{
    const Export *first = a, *second = b;
    return first->slot_rva != second->slot_rva ? COMPARE(first->slot_rva, second->slot_rva)
                                               : COMPARE(first->ordinal, second->ordinal);
}

/* Drops the exports that text cannot express. A method can have one `.export`, with a name and a
 * unique ordinal. */
static void keep_sound_exports(Subject *subject)
{
    NativeParts *native = &subject->native;
    CLEANUP(map_deinit) Map ordinals = {0};
    size_t kept = 0;
    VECTOR_SORT(&native->exports, compare_slots);
    VECTOR_EACH (export, &native->exports) {
        if (!machine_can_export(subject->module.image.settings.machine) || !export->name.size ||
            export->ordinal > UINT16_MAX || map_get(&ordinals, MAP_KEY(export->ordinal)) ||
            (kept && native->exports.items[kept - 1].slot_rva == export->slot_rva))
            continue;
        map_put(&ordinals, MAP_KEY(export->ordinal), true);
        native->exports.items[kept++] = *export;
    }
    subject->dropped_exports = native->exports.count - kept;
    native->exports.count = kept;
}

/* Valid vtable fixups do not overlap, so the image's size bounds the bytes to read. */
void index_native_slots(Subject *subject)
{
    native_parts_read(&subject->native, &subject->module.image);
    keep_sound_exports(subject);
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

static int compare_to_slot(const void *slot_rva, const void *export)
{
    return COMPARE(*(const uint32_t *)slot_rva, ((const Export *)export)->slot_rva);
}

static const Export *export_through(const NativeParts *native, uint32_t slot_rva)
{
    return native->exports.count ? bsearch(&slot_rva, native->exports.items, native->exports.count,
                                           sizeof(Export), compare_to_slot)
                                 : NULL;
}

void print_vtable_fixups(Printer *printer)
{
    VECTOR_EACH (fixup, &printer->subject->native.fixups) {
        buffer_format(printer->text, ".vtfixup [%u] ", fixup->count);
        spell_flags(printer->text, PHRASES_FIXUP, fixup_with_size(fixup->flags));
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
    const Export *export =
        export_through(native, fixup->rva + (slot - 1) * fixup_slot_size(fixup->flags));
    if (export) {
        start_line(printer, ".export ");
        buffer_format(printer->text, "[%u] as ", export->ordinal);
        speller_simple_name(&printer->speller, printer->text, export->name);
        end_line(printer);
    }
}
