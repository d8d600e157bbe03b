#include "target/cordebug/module_file.h"

#include "base/cursor.h"
#include "format/metadata/module.h"
#include "target/cordebug/code.h"
#include "target/cordebug/process_private.h"
#include "target/launch/loaded_files.h"
#include "target/launch/namespaces.h"

enum {
    HEADERS_SIZE = 4096,
};

const char *clr_process_path(const ClrProcess *process, Arena *arena, const char *path)
{
    return process_path(arena, process->id, path);
}

bool clr_process_maps_file(const ClrProcess *process, uint64_t address, const char *path)
{
    return process_maps_file(process->id, address, path);
}

bool clr_file_may_be_overwritten(const ClrProcess *process, const char *path)
{
    return file_changed_since_runtime_started(process->id, path);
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

static bool read_section(ClrProcess *process, ClrRange range, ImageSection section, Buffer *file)
{
    uint64_t end = (uint64_t)section.file_offset + section.file_size;
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    if (!section.file_size || !section.memory_size)
        return true;
    if (end > range.size ||
        !clr_read_memory(process, range.start + section.rva,
                         MINIMUM(section.file_size, section.memory_size), &bytes))
        return false;
    if (end > file->size)
        buffer_fill(file, 0, end - file->size);
    memcpy(file->data + section.file_offset, bytes.data, bytes.size);
    return true;
}

/* Puts each section back where the file has it. */
static bool read_sections(ClrProcess *process, ClrRange range, Buffer *file)
{
    CLEANUP(buffer_deinit) Buffer headers = {0};
    if (!clr_read_memory(process, range.start, HEADERS_SIZE, &headers))
        return false;
    buffer_add(file, buffer_span(&headers));
    Image image = sections_of(buffer_span(&headers));
    for (size_t i = 0; i < image_section_count(&image); i++)
        if (!read_section(process, range, image_section(&image, i), file))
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
bool clr_module_read_file(ClrProcess *process, ClrModule *module, Buffer *file)
{
    if (clr_module_read_image(process, module, file) && is_module(buffer_span(file)))
        return true;
    file->size = 0;
    return read_sections(process, clr_module_range(module), file) && is_module(buffer_span(file));
}
