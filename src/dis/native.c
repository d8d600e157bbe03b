/* `.vtfixup`, `.vtentry` and `.export`. */
#include "dis/parts.h"
#include "syntax/literal.h"
#include "syntax/phrase.h"

void index_native_slots(Subject *subject)
{
    native_parts_read(&subject->native, &subject->module.image);
    uint64_t table = 0;
    VECTOR_EACH (fixup, &subject->native.fixups) {
        Cursor slots = cursor_over(image_from_rva(&subject->module.image, fixup->rva));
        table++;
        for (uint32_t slot = 1; slot <= fixup->count && !slots.failed; slot++) {
            Token method = cursor_u32(&slots);
            cursor_skip(&slots, fixup_slot_size(fixup->flags) - sizeof method);
            map_put(&subject->native_slots, MAP_KEY(method), table << 32 | slot);
        }
    }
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
    VECTOR_EACH (export, &native->exports) {
        if (export->slot_rva != fixup->rva + (slot - 1) * fixup_slot_size(fixup->flags))
            continue;
        start_line(printer, ".export ");
        buffer_format(printer->text, "[%u] as ", export->ordinal);
        speller_simple_name(&printer->speller, printer->text, export->name);
        end_line(printer);
    }
}
