/* `.vtfixup`, `.vtentry` and `.export`: the slots through which native code calls managed methods.
 */
#include "text/asm/link/linker.h"

/* An exported method with no `.vtentry` gets a new slot. */
void reserve_export_slots(Linker *linker, uint32_t data_rva)
{
    uint16_t flags =
        FIXUP_FROM_UNMANAGED | (linker->program->settings.is_64_bit ? FIXUP_64_BIT : FIXUP_32_BIT);
    LIST_EACH (table, &linker->program->vtables)
        VECTOR_PUSH(&linker->native.fixups, table->fixup);
    VECTOR_EACH (method, &linker->unusual_methods) {
        NativeEntry *entry = (*method)->native;
        if (!entry || entry->table)
            continue;
        buffer_align(&linker->writable_data, sizeof(uint64_t));
        VECTOR_PUSH(&linker->native.fixups,
                    (VtableFixup){data_rva + (uint32_t)linker->writable_data.size, 1, flags});
        buffer_fill(&linker->writable_data, 0, fixup_slot_size(flags));
        entry->table = (uint32_t)linker->native.fixups.count;
        entry->slot = 1;
    }
}

static void link_export(Linker *linker, const Method *method, uint32_t slot_rva)
{
    const NativeEntry *entry = method->native;
    if (!machine_can_export(linker->program->settings.machine))
        LINK_ERROR(linker, entry->place, "only an image for x86 or x64 can export methods");
    VECTOR_EACH (other, &linker->native.exports)
        if (other->ordinal == entry->ordinal)
            LINK_ERROR(linker, entry->place, "another export has the ordinal %u", entry->ordinal);
    VECTOR_PUSH(&linker->native.exports, (Export){entry->name.size ? entry->name : method->is.name,
                                                  entry->ordinal, slot_rva});
    give_up_il_only(linker);
}

static void link_entry(Linker *linker, const Method *method)
{
    const NativeEntry *entry = method->native;
    const VtableFixup *table = entry->table <= linker->native.fixups.count
                                   ? &linker->native.fixups.items[entry->table - 1]
                                   : NULL;
    if (!table || entry->slot > table->count) {
        if (table || entry->is_exported)
            LINK_ERROR(linker, entry->place, "no `.vtfixup` has the slot %u : %u", entry->table,
                       entry->slot);
        else
            LINK_WARNING(linker, entry->place,
                         "there is no `.vtfixup` number %u, so this is ignored", entry->table);
        return;
    }
    uint32_t slot_rva = table->rva + (entry->slot - 1) * fixup_slot_size(table->flags);
    uint8_t *slot = data_at(linker, slot_rva, fixup_slot_size(table->flags));
    if (slot)
        store_u32(slot, method->is.token);
    else
        LINK_ERROR(linker, entry->place,
                   "the `.data` of `.vtfixup` number %u is too short for this slot", entry->table);
    if (entry->is_exported)
        link_export(linker, method, slot_rva);
}

void give_up_il_only(Linker *linker)
{
    PeSettings *settings = &linker->program->settings;
    if (!linker->program->has_format_note)
        settings->cli_flags = (settings->cli_flags & ~(uint32_t)CLI_IL_ONLY) |
                              (settings->machine == PE_MACHINE_I386 ? CLI_32_BIT_REQUIRED : 0);
}

void link_native(Linker *linker)
{
    size_t index = 0;
    linker->native.exports.count = 0;
    LIST_EACH (table, &linker->program->vtables) {
        linker->native.fixups.items[index++].rva =
            data_address(linker, find_data(linker, table->label, table->place));
        give_up_il_only(linker);
    }
    VECTOR_EACH (method, &linker->unusual_methods)
        if ((*method)->native)
            link_entry(linker, *method);
    linker->native.library_name = linker->program->module.name;
    linker->native.without_stub = linker->options->image.without_stub;
}
