#include "target/module_file.h"

#include "base/cursor.h"
#include "format/metadata/module.h"
#include "target/code.h"
#include "target/cordebug/process_private.h"
#include "target/launch/loaded_files.h"
#include "target/launch/namespaces.h"

enum {
    HEADERS_SIZE = 4096,
};

const char *target_reachable_path(const Target *target, Arena *arena, const char *path)
{
    return process_path(arena, target->id, path);
}

bool target_maps_file(const Target *target, uint64_t address, const char *path)
{
    return process_maps_file(target->id, address, path);
}

bool target_file_may_be_overwritten(const Target *target, const char *path)
{
    return file_changed_since_runtime_started(target->id, path);
}

/* An image that has nothing but its table of sections. */
static Image sections_of(Span headers)
{
    Cursor pointer = cursor_at(headers, PE_SIGNATURE_POINTER);
    Cursor header = cursor_at(headers, cursor_u32(&pointer));
    cursor_skip(&header, 6); /* Signature and machine. */
    size_t count = cursor_u16(&header);
    cursor_skip(&header, 12); /* Time stamp and symbol table. */
    size_t optional_size = cursor_u16(&header);
    cursor_skip(&header, 2 + optional_size);
    return (Image){.section_headers = cursor_span(&header, count * PE_SECTION_HEADER_SIZE)};
}

static bool read_section(Target *target, AddressRange range, ImageSection section, Buffer *file)
{
    uint64_t end = (uint64_t)section.file_offset + section.file_size;
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    if (!section.file_size || !section.memory_size)
        return true;
    if (end > range.size ||
        !target_read_memory(target, range.start + section.rva,
                            MINIMUM(section.file_size, section.memory_size), &bytes))
        return false;
    if (end > file->size)
        buffer_fill(file, 0, end - file->size);
    memcpy(file->data + section.file_offset, bytes.data, bytes.size);
    return true;
}

/* Puts each section back where the file has it. */
static bool read_sections(Target *target, AddressRange range, Buffer *file)
{
    CLEANUP(buffer_deinit) Buffer headers = {0};
    if (!target_read_memory(target, range.start, HEADERS_SIZE, &headers))
        return false;
    buffer_add(file, buffer_span(&headers));
    Image image = sections_of(buffer_span(&headers));
    for (size_t i = 0; i < image_section_count(&image); i++)
        if (!read_section(target, range, image_section(&image, i), file))
            return false;
    return true;
}

static bool is_module(Span bytes)
{
    CLEANUP(module_deinit) Module module = {0};
    Error ignored;
    return module_read(&module, bytes, &ignored);
}

/* The runtime maps a file as it is, unless that has precompiled code or writable data. Then it maps
 * each section at its address. */
bool target_module_read_file(Target *target, TargetModule *module, Buffer *file)
{
    if (target_module_read_image(target, module, file) && is_module(buffer_span(file)))
        return true;
    file->size = 0;
    return read_sections(target, target_module_range(module), file) && is_module(buffer_span(file));
}
