/* The parts of an image that serve native code: the start-up stub, the vtable fixups through which
 * native code calls managed methods, exports, thread-local data and base relocations. Only Windows
 * uses them. */
#pragma once

#include "base/buffer.h"
#include "base/vector.h"
#include "format/pe/image.h"

enum {
    FIXUP_32_BIT = 0x01,
    FIXUP_64_BIT = 0x02,
    FIXUP_FROM_UNMANAGED = 0x04,
};

/* Slots that hold method tokens in the file, and addresses once it is loaded (ECMA-335
 * II.25.3.3.3). */
typedef struct VtableFixup {
    uint32_t rva;
    uint16_t count, flags;
} VtableFixup;

static inline uint32_t fixup_slot_size(uint16_t flags)
{
    return flags & FIXUP_64_BIT ? 8 : 4;
}

static inline uint16_t fixup_with_size(uint16_t flags)
{
    return flags & FIXUP_64_BIT ? flags : flags | FIXUP_32_BIT;
}

static inline bool machine_can_export(uint16_t machine)
{
    return machine == PE_MACHINE_I386 || machine == PE_MACHINE_AMD64;
}

/* An exported function, which jumps through a vtable fixup's slot. */
typedef struct Export {
    Span name;
    uint32_t ordinal, slot_rva;
} Export;

/* A zeroed NativeParts produces only the start-up stub. Names are borrowed. */
typedef struct NativeParts {
    VECTOR(VtableFixup) fixups;
    VECTOR(Export) exports;
    Span library_name;
    PeRange thread_data;
    uint32_t thread_index_rva;
    VECTOR(uint32_t) pointers;  /* The RVAs of absolute addresses, which need relocating. */
    VECTOR(uint32_t) relocated; /* Those, and the ones that native_parts_write has added. */
    bool without_stub;
} NativeParts;

void native_parts_deinit(NativeParts *parts);

/* Reads the fixups, the exports that jump through them, and the thread-local data's extent. */
void native_parts_read(NativeParts *parts, const Image *image);

/* An IL-only image needs the start-up stub only on x86, for old versions of Windows. */
static inline bool image_needs_stub(const PeSettings *settings)
{
    return settings->machine == PE_MACHINE_I386 ||
           (settings->machine == PE_MACHINE_AMD64 && !(settings->cli_flags & CLI_IL_ONLY));
}

/* The room that is kept for the stub's import address table. */
static inline uint32_t import_addresses_size(const PeSettings *settings)
{
    return !image_needs_stub(settings) ? 0 : settings->is_64_bit ? 16 : 8;
}

/* Part of a section, which is being written and starts at `rva`. */
typedef struct NativeTarget {
    const PeSettings *settings;
    Buffer *section;
    uint32_t rva;
    PeRange *directories;
    uint8_t *import_addresses;
    uint32_t import_addresses_rva;
    PeRange fixups;
    uint32_t entry_point;
} NativeTarget;

/* Writes the parts, and lists each absolute address in them and in `pointers` for relocation. */
void native_parts_write(NativeParts *parts, NativeTarget *target);

void native_parts_write_relocations(NativeParts *parts, const PeSettings *settings,
                                    Buffer *section);
