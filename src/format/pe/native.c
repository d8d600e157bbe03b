#include "format/pe/native.h"

#include "base/cursor.h"

enum {
    EXPORT_DIRECTORY_SIZE = 40,
    PAGE_MASK = 0xFFF,
    RELOCATION_32_BIT = 0x3000,
    RELOCATION_64_BIT = 0xA000,
};

/* `jmp [address]`, and for x64 `mov rax, [address]` with `jmp rax` after the address. */
#define JUMP_32 SPAN("\xFF\x25")
#define LOAD_64 SPAN("\x48\xA1")
#define JUMP_64 SPAN("\xFF\xE0")

void native_parts_deinit(NativeParts *parts)
{
    vector_deinit(&parts->fixups);
    vector_deinit(&parts->exports);
    vector_deinit(&parts->pointers);
    vector_deinit(&parts->relocated);
}

static uint32_t read_address(Cursor *cursor, const PeSettings *settings)
{
    return (uint32_t)((settings->is_64_bit ? cursor_u64(cursor) : cursor_u32(cursor)) -
                      settings->image_base);
}

static Cursor cursor_at_rva(const Image *image, uint32_t rva, uint64_t offset)
{
    return cursor_at(image_from_rva(image, rva), offset);
}

static void read_exports(NativeParts *parts, const Image *image)
{
    Cursor directory = cursor_at_rva(image, image->directories[PE_DIRECTORY_EXPORTS].rva, 16);
    uint32_t base = cursor_u32(&directory);
    cursor_skip(&directory, 4);
    uint32_t count = cursor_u32(&directory), functions = cursor_u32(&directory);
    Cursor names = cursor_at_rva(image, cursor_u32(&directory), 0);
    Cursor ordinals = cursor_at_rva(image, cursor_u32(&directory), 0);
    while (count-- > 0 && !names.failed && !ordinals.failed) {
        uint16_t index = cursor_u16(&ordinals);
        Cursor name = cursor_at_rva(image, cursor_u32(&names), 0),
               function = cursor_at_rva(image, functions, (uint64_t)index * 4);
        Cursor code = cursor_at_rva(image, cursor_u32(&function), 0);
        if (span_equal(cursor_span(&code, 2), image->settings.is_64_bit ? LOAD_64 : JUMP_32))
            VECTOR_PUSH(&parts->exports, (Export){cursor_terminated(&name), base + index,
                                                  read_address(&code, &image->settings)});
    }
}

void native_parts_read(NativeParts *parts, const Image *image)
{
    for (Span rest = image->vtable_fixups; rest.size >= 8; rest = span_skip(rest, 8))
        VECTOR_PUSH(&parts->fixups, (VtableFixup){load_u32(rest.data), load_u16(rest.data + 4),
                                                  load_u16(rest.data + 6)});
    if (parts->fixups.count)
        read_exports(parts, image);
    Cursor threads = cursor_at_rva(image, image->directories[PE_DIRECTORY_THREAD_DATA].rva, 0);
    uint32_t start = read_address(&threads, &image->settings),
             end = read_address(&threads, &image->settings);
    if (!threads.failed)
        parts->thread_data = (PeRange){start, end - start};
}

static uint32_t next_rva(const NativeTarget *target)
{
    return target->rva + (uint32_t)target->section->size;
}

static uint32_t start_part(const NativeTarget *target)
{
    buffer_align(target->section, 8);
    return next_rva(target);
}

static PeRange part_since(const NativeTarget *target, uint32_t start)
{
    return (PeRange){start, next_rva(target) - start};
}

static void write_words(const NativeTarget *target, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_u32(target->section, words[i]);
}

static void write_address(NativeParts *parts, const NativeTarget *target, uint32_t rva)
{
    VECTOR_PUSH(&parts->relocated, next_rva(target));
    pe_write_address_sized(target->settings, target->section, target->settings->image_base + rva);
}

/* Returns the address of a function that jumps to where the slot points. */
static uint32_t write_jump(NativeParts *parts, const NativeTarget *target, uint32_t slot_rva)
{
    bool is_64_bit = target->settings->is_64_bit;
    size_t address_size = is_64_bit ? 8 : 4;
    buffer_align(target->section, address_size);
    buffer_fill(target->section, 0, address_size - JUMP_32.size); /* Aligns the jump's operand. */
    uint32_t start = next_rva(target);
    buffer_add(target->section, is_64_bit ? LOAD_64 : JUMP_32);
    write_address(parts, target, slot_rva);
    buffer_add(target->section, is_64_bit ? JUMP_64 : (Span){0});
    return start;
}

/* ECMA-335 II.25.3.1: the import of _CorExeMain or _CorDllMain, and a jump through it. */
static void write_stub(NativeParts *parts, NativeTarget *target)
{
    uint32_t directory = next_rva(target), lookup = directory + 40;
    uint32_t hint = lookup + (target->settings->is_64_bit ? 16 : 12), library = hint + 14;
    const uint32_t words[] = {lookup, 0, 0, library, target->import_addresses_rva, 0, 0,
                              0,      0, 0, hint};
    write_words(target, words, COUNT_OF(words));
    buffer_fill(target->section, 0, hint - next_rva(target));
    buffer_add(target->section, target->settings->characteristics & PE_DLL
                                    ? SPAN("\0\0_CorDllMain\0")
                                    : SPAN("\0\0_CorExeMain\0"));
    buffer_add(target->section, SPAN("mscoree.dll\0\0"));
    store_u32(target->import_addresses, hint);
    target->directories[PE_DIRECTORY_IMPORTS] = part_since(target, directory);
    target->directories[PE_DIRECTORY_IMPORT_ADDRESSES] =
        (PeRange){target->import_addresses_rva, import_addresses_size(target->settings)};
    buffer_u8(target->section, 0);
    target->entry_point = write_jump(parts, target, target->import_addresses_rva);
}

static void write_fixups(const NativeParts *parts, NativeTarget *target)
{
    uint32_t start = start_part(target);
    VECTOR_EACH (fixup, &parts->fixups) {
        buffer_u32(target->section, fixup->rva);
        buffer_u16(target->section, fixup->count);
        buffer_u16(target->section, fixup->flags);
    }
    target->fixups = part_since(target, start);
}

static int compare_names(const void *a, const void *b)
{
    return span_compare(((const Export *)a)->name, ((const Export *)b)->name);
}

static uint32_t write_name(const NativeTarget *target, Span name)
{
    uint32_t start = next_rva(target);
    buffer_add(target->section, name);
    buffer_u8(target->section, 0);
    return start;
}

static uint8_t *bytes_at(const NativeTarget *target, uint32_t rva)
{
    return target->section->data + (rva - target->rva);
}

/* The jumps lie outside the directory's range, or Windows would take them for forwarders. */
static void write_exports(NativeParts *parts, NativeTarget *target)
{
    VECTOR_SORT(&parts->exports, compare_names);
    uint32_t least = UINT32_MAX, most = 0, count = (uint32_t)parts->exports.count;
    VECTOR_EACH (export, &parts->exports) {
        least = MINIMUM(least, export->ordinal);
        most = MAXIMUM(most, export->ordinal);
    }
    uint32_t start = start_part(target), functions = start + EXPORT_DIRECTORY_SIZE;
    uint32_t names = functions + (most - least + 1) * 4, ordinals = names + count * 4,
             library = ordinals + count * 2;
    const uint32_t words[] = {0,     0,         0,     library, least, most - least + 1,
                              count, functions, names, ordinals};
    write_words(target, words, COUNT_OF(words));
    buffer_fill(target->section, 0, library - functions);
    write_name(target, parts->library_name);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t name = write_name(target, parts->exports.items[i].name);
        store_u32(bytes_at(target, names + i * 4), name);
        store_u16(bytes_at(target, ordinals + i * 2),
                  (uint16_t)(parts->exports.items[i].ordinal - least));
    }
    target->directories[PE_DIRECTORY_EXPORTS] = part_since(target, start);
    VECTOR_EACH (export, &parts->exports) {
        uint32_t jump = write_jump(parts, target, export->slot_rva);
        store_u32(bytes_at(target, functions + (export->ordinal - least) * 4), jump);
    }
}

static void write_thread_directory(NativeParts *parts, NativeTarget *target)
{
    uint32_t start = start_part(target);
    write_address(parts, target, parts->thread_data.rva);
    write_address(parts, target, parts->thread_data.rva + parts->thread_data.size);
    write_address(parts, target, parts->thread_index_rva);
    pe_write_address_sized(target->settings, target->section, 0); /* AddressOfCallBacks. */
    /* SizeOfZeroFill and Characteristics. */
    buffer_u64(target->section, 0);
    target->directories[PE_DIRECTORY_THREAD_DATA] = part_since(target, start);
}

void native_parts_write(NativeParts *parts, NativeTarget *target)
{
    parts->relocated.count = 0;
    VECTOR_EACH (pointer, &parts->pointers)
        VECTOR_PUSH(&parts->relocated, *pointer);
    if (parts->fixups.count)
        write_fixups(parts, target);
    if (parts->exports.count)
        write_exports(parts, target);
    if (parts->thread_data.size)
        write_thread_directory(parts, target);
    if (!parts->without_stub && image_needs_stub(target->settings))
        write_stub(parts, target);
}

void native_parts_write_relocations(NativeParts *parts, const PeSettings *settings, Buffer *section)
{
    VECTOR_SORT(&parts->relocated, compare_u32);
    const uint32_t *pointers = parts->relocated.items;
    for (size_t i = 0; i < parts->relocated.count;) {
        size_t block = section->size;
        uint32_t page = pointers[i] & ~(uint32_t)PAGE_MASK;
        buffer_u64(section, page);
        for (; i < parts->relocated.count && pointers[i] - page <= PAGE_MASK; i++)
            buffer_u16(section, (settings->is_64_bit ? RELOCATION_64_BIT : RELOCATION_32_BIT) |
                                    (pointers[i] - page));
        buffer_align(section, 4);
        store_u32(section->data + block + 4, (uint32_t)(section->size - block));
    }
}
