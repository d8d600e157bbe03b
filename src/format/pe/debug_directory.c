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
    Span data, stored_stamp;
} DirectoryEntry;

static bool read_code_view(DebugDirectory *directory, const DirectoryEntry *entry)
{
    PdbLink *link = &directory->link;
    Cursor data = cursor_over(entry->data);
    if (link->present || cursor_u32(&data) != CODE_VIEW_SIGNATURE)
        return true;
    Span id = cursor_span(&data, sizeof(Guid) + sizeof(uint32_t));
    Span path = cursor_terminated(&data);
    if (span_ends_with(path, SPAN(".ni.pdb")))
        return true;
    link->present = true;
    link->portable = entry->version >> 16 == VERSION_PORTABLE_CODE_VIEW >> 16;
    link->path = path;
    link->guid = guid_from_bytes(id);
    link->age = (uint32_t)load_little_endian(span_skip(id, sizeof(Guid)));
    link->stamp = entry->stamp;
    directory->stored_id = id;
    directory->stored_stamp = entry->stored_stamp;
    return !data.failed;
}

static bool read_entry(DebugDirectory *directory, const DirectoryEntry *entry)
{
    Cursor data = cursor_over(entry->data);
    switch (entry->type) {
    case ENTRY_CODE_VIEW:
        return read_code_view(directory, entry);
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

size_t debug_directory_entry_count(const Image *image)
{
    Span table;
    return image_range(image, image->directories[PE_DIRECTORY_DEBUG], &table)
               ? table.size / ENTRY_SIZE
               : 0;
}

static bool find_entry(const Image *image, size_t index, DirectoryEntry *entry)
{
    const uint8_t *fields =
        image_from_rva(image, image->directories[PE_DIRECTORY_DEBUG].rva).data + index * ENTRY_SIZE;
    *entry = (DirectoryEntry){load_u32(fields + 4), load_u32(fields + 8), load_u32(fields + 12),
                              .stored_stamp = span_make(fields + 4, sizeof(uint32_t))};
    return span_slice(image->bytes, load_u32(fields + 24), load_u32(fields + 16), &entry->data);
}

Span debug_directory_entry_data(const Image *image, size_t index)
{
    DirectoryEntry entry;
    return find_entry(image, index, &entry) ? entry.data : (Span){0};
}

static bool read_entries(DebugDirectory *directory, const Image *image)
{
    Span table;
    DirectoryEntry entry;
    for (size_t i = 0; i < debug_directory_entry_count(image); i++)
        if (!find_entry(image, i, &entry) || !read_entry(directory, &entry))
            return false;
    return image_range(image, image->directories[PE_DIRECTORY_DEBUG], &table);
}

DebugDirectory debug_directory_read(const Image *image)
{
    DebugDirectory directory = {0};
    return read_entries(&directory, image) ? directory : (DebugDirectory){.is_damaged = true};
}

typedef struct DebugDirectoryWriter {
    Buffer *section;
    uint32_t rva, file_offset;
    size_t next_entry, data_start; /* Offsets in the section. */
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
    for (size_t i = 0; i < COUNT_OF(fields); i++, writer->next_entry += sizeof *fields)
        store_u32(writer->section->data + writer->next_entry, fields[i]);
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
    uint32_t count = (uint32_t)directory->link.present +
                     (directory->link.checksum_algorithm.size > 0) + directory->reproducible +
                     (directory->embedded_pdb.size > 0);
    if (!count)
        return (PeRange){0};
    buffer_align(section, 4);
    PeRange range = {rva + (uint32_t)section->size, count * ENTRY_SIZE};
    DebugDirectoryWriter writer = {section, rva, file_offset, section->size,
                                   section->size + range.size};
    buffer_fill(section, 0, range.size);
    write_link(&writer, &directory->link);
    if (directory->reproducible)
        end_entry(&writer, ENTRY_REPRODUCIBLE, 0, 0);
    if (directory->embedded_pdb.size) {
        buffer_u32(section, EMBEDDED_PDB_SIGNATURE);
        buffer_u32(section, directory->embedded_pdb_size);
        buffer_add(section, directory->embedded_pdb);
        end_entry(&writer, ENTRY_EMBEDDED_PDB, VERSION_EMBEDDED_PDB, 0);
    }
    return range;
}

/* The last section grows to take in the rest of the file, and the directory after that. */
void image_copy_with_link(const Image *image, const PdbLink *link, Buffer *copy)
{
    enum {
        MEMORY_SIZE_OFFSET = 8, /* In a section's header. */
        FILE_SIZE_OFFSET = 16,
    };
    size_t count = image_section_count(image);
    ImageSection last = image_section(image, count - 1);
    buffer_add(copy, image->bytes);
    PeRange range = debug_directory_write(&(DebugDirectory){.link = *link}, copy,
                                          last.rva - last.file_offset, 0);
    uint8_t *header = copy->data + (image->section_headers.data - image->bytes.data) +
                      (count - 1) * (image->section_headers.size / count);
    store_u32(header + MEMORY_SIZE_OFFSET, (uint32_t)copy->size - last.file_offset);
    store_u32(header + FILE_SIZE_OFFSET, (uint32_t)copy->size - last.file_offset);
    size_t entry = (size_t)(image->optional_header.data - image->bytes.data) +
                   image->optional_header.size -
                   (PE_DIRECTORY_COUNT - PE_DIRECTORY_DEBUG) * sizeof(PeRange);
    if (entry > copy->size - sizeof(PeRange))
        return;
    store_u32(copy->data + entry, range.rva);
    store_u32(copy->data + entry + sizeof range.rva, range.size);
}
