#include "format/pe/debug_directory.h"

#include "base/cursor.h"

enum {
    ENTRY_SIZE = 28,

    ENTRY_CODE_VIEW = 2,
    ENTRY_REPRODUCIBLE = 16,
    ENTRY_EMBEDDED_PDB = 17,
    ENTRY_PDB_CHECKSUM = 19,

    /* The major version is the low half. */
    VERSION_PORTABLE_CODE_VIEW = 0x504D0100,
    VERSION_EMBEDDED_PDB = 0x01000100,
    VERSION_PDB_CHECKSUM = 1,

    CODE_VIEW_SIGNATURE = 0x53445352,
    EMBEDDED_PDB_SIGNATURE = 0x4244504D,
};

typedef struct DirectoryEntry {
    uint32_t stamp, version, type;
    Span data;
} DirectoryEntry;

static bool read_code_view(PdbLink *link, const DirectoryEntry *entry)
{
    Cursor data = cursor_over(entry->data);
    if (link->present || cursor_u32(&data) != CODE_VIEW_SIGNATURE)
        return true;
    Guid guid = guid_from_bytes(cursor_span(&data, sizeof guid));
    uint32_t age = cursor_u32(&data);
    Span path = cursor_terminated(&data);
    if (span_ends_with(path, SPAN(".ni.pdb")))
        return true;
    link->present = true;
    link->portable = entry->version >> 16 == VERSION_PORTABLE_CODE_VIEW >> 16;
    link->path = path;
    link->guid = guid;
    link->age = age;
    link->stamp = entry->stamp;
    return !data.failed;
}

static bool read_entry(DebugDirectory *directory, const DirectoryEntry *entry)
{
    Cursor data = cursor_over(entry->data);
    switch (entry->type) {
    case ENTRY_CODE_VIEW:
        return read_code_view(&directory->link, entry);
    case ENTRY_REPRODUCIBLE:
        directory->reproducible = true;
        break;
    case ENTRY_EMBEDDED_PDB:
        if (cursor_u32(&data) != EMBEDDED_PDB_SIGNATURE)
            return false;
        directory->embedded_pdb_size = cursor_u32(&data);
        directory->embedded_pdb = cursor_rest(&data);
        break;
    case ENTRY_PDB_CHECKSUM:
        directory->link.checksum_algorithm = cursor_terminated(&data);
        directory->link.checksum = cursor_rest(&data);
        break;
    default:
        break;
    }
    return !data.failed;
}

static bool read_entries(DebugDirectory *directory, const Image *image)
{
    Span table;
    if (!image_range(image, image->directories[PE_DIRECTORY_DEBUG], &table))
        return false;
    for (; table.size >= ENTRY_SIZE; table = span_skip(table, ENTRY_SIZE)) {
        const uint8_t *fields = table.data;
        DirectoryEntry entry = {
            load_u32(fields + 4), load_u32(fields + 8), load_u32(fields + 12), {0}};
        if (!span_slice(image->bytes, load_u32(fields + 24), load_u32(fields + 16), &entry.data) ||
            !read_entry(directory, &entry))
            return false;
    }
    return true;
}

DebugDirectory debug_directory_read(const Image *image)
{
    DebugDirectory directory = {0};
    return read_entries(&directory, image) ? directory : (DebugDirectory){.is_damaged = true};
}

typedef struct DebugDirectoryWriter {
    Buffer *section;
    uint32_t rva, file_offset;
    Buffer entries;
    size_t data_start;
} DebugDirectoryWriter;

/* Describes the data that was appended since the entry before. */
static void end_entry(DebugDirectoryWriter *writer, uint32_t type, uint32_t version, uint32_t stamp)
{
    uint32_t start = (uint32_t)writer->data_start, size = (uint32_t)writer->section->size - start;
    uint32_t fields[] = {0,
                         stamp,
                         version,
                         type,
                         size,
                         size ? writer->rva + start : 0,
                         size ? writer->file_offset + start : 0};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        buffer_u32(&writer->entries, fields[i]);
    buffer_align(writer->section, 4);
    writer->data_start = writer->section->size;
}

static void write_link(DebugDirectoryWriter *writer, const PdbLink *link)
{
    Buffer *data = writer->section;
    if (link->present) {
        buffer_u32(data, CODE_VIEW_SIGNATURE);
        buffer_add(data, span_make(link->guid.bytes, sizeof link->guid));
        buffer_u32(data, link->age);
        buffer_add(data, link->path);
        buffer_u8(data, 0);
        end_entry(writer, ENTRY_CODE_VIEW, link->portable ? VERSION_PORTABLE_CODE_VIEW : 0,
                  link->stamp);
    }
    if (link->checksum_algorithm.size) {
        buffer_add(data, link->checksum_algorithm);
        buffer_u8(data, 0);
        buffer_add(data, link->checksum);
        end_entry(writer, ENTRY_PDB_CHECKSUM, VERSION_PDB_CHECKSUM, 0);
    }
}

PeRange debug_directory_write(const DebugDirectory *directory, Buffer *section, uint32_t rva,
                              uint32_t file_offset)
{
    buffer_align(section, 4);
    DebugDirectoryWriter writer = {section, rva, file_offset, .data_start = section->size};
    write_link(&writer, &directory->link);
    if (directory->reproducible)
        end_entry(&writer, ENTRY_REPRODUCIBLE, 0, 0);
    if (directory->embedded_pdb.size) {
        buffer_u32(section, EMBEDDED_PDB_SIGNATURE);
        buffer_u32(section, directory->embedded_pdb_size);
        buffer_add(section, directory->embedded_pdb);
        end_entry(&writer, ENTRY_EMBEDDED_PDB, VERSION_EMBEDDED_PDB, 0);
    }
    PeRange range = {rva + (uint32_t)section->size, (uint32_t)writer.entries.size};
    buffer_add(section, buffer_span(&writer.entries));
    buffer_deinit(&writer.entries);
    return range.size ? range : (PeRange){0};
}
