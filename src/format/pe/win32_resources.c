#include "format/pe/win32_resources.h"

#include "base/cursor.h"

enum {
    DIRECTORY_SIZE = 16,
    ENTRY_SIZE = 8,
    FILE_NUMBER_MARK = 0xFFFF,
    FILE_MEMORY_FLAGS = 0x1030,
};

/* Set in an entry's first word, the entry has a name. Set in its second, the entry is a
 * directory. */
#define HIGH_BIT 0x80000000U

typedef struct TreeReader {
    const Image *image;
    Span tree;
    size_t entries_left; /* Bounds the work on a tree whose directories are shared. */
    Win32Resources *resources;
    Win32Resource current;
} TreeReader;

static bool read_leaf(TreeReader *reader, uint32_t offset)
{
    Cursor leaf = cursor_at(reader->tree, offset);
    PeRange range = {.rva = cursor_u32(&leaf)};
    range.size = cursor_u32(&leaf);
    const Win32Id *path = reader->current.path;
    if (leaf.failed || !image_range(reader->image, range, &reader->current.data) ||
        path[WIN32_LANGUAGE].name.size || !(path[WIN32_TYPE].name.size || path[WIN32_TYPE].number))
        return false;
    VECTOR_PUSH(reader->resources, reader->current);
    return true;
}

static bool read_tree_id(Span tree, uint32_t word, Win32Id *id)
{
    if (!(word & HIGH_BIT)) {
        *id = (Win32Id){.number = word};
        return word <= UINT16_MAX;
    }
    Cursor name = cursor_at(tree, word & ~HIGH_BIT);
    *id = (Win32Id){.name = cursor_span(&name, (uint64_t)cursor_u16(&name) * 2)};
    for (size_t i = 0; i < id->name.size; i += 2)
        if (!load_u16(id->name.data + i))
            return false;
    return id->name.size && load_u16(id->name.data) != FILE_NUMBER_MARK;
}

static bool read_directory(TreeReader *reader, uint32_t offset, unsigned level)
{
    Cursor entries = cursor_at(reader->tree, (uint64_t)offset + DIRECTORY_SIZE - 4);
    size_t count = cursor_u16(&entries);
    for (count += cursor_u16(&entries); count > 0; count--) {
        uint32_t id = cursor_u32(&entries), target = cursor_u32(&entries);
        bool is_leaf = level == WIN32_LANGUAGE;
        if (entries.failed || !reader->entries_left-- || is_leaf != !(target & HIGH_BIT) ||
            !read_tree_id(reader->tree, id, &reader->current.path[level]) ||
            !(is_leaf ? read_leaf(reader, target)
                      : read_directory(reader, target & ~HIGH_BIT, level + 1)))
            return false;
    }
    return !entries.failed;
}

bool win32_resources_from_image(Win32Resources *resources, const Image *image, Error *error)
{
    uint32_t rva = image->directories[PE_DIRECTORY_RESOURCES].rva;
    Span tree = image_from_rva(image, rva);
    TreeReader reader = {image, tree, tree.size / ENTRY_SIZE, .resources = resources};
    return !rva || read_directory(&reader, 0, WIN32_TYPE) ||
           FAIL(error, "the Win32 resources are not a sound tree of types, names and languages");
}

static Win32Id read_file_id(Cursor *header)
{
    size_t start = header->offset;
    uint16_t unit = cursor_u16(header);
    if (unit == FILE_NUMBER_MARK)
        return (Win32Id){.number = cursor_u16(header)};
    while (unit)
        unit = cursor_u16(header);
    size_t size = header->failed ? 0 : header->offset - start - 2;
    return (Win32Id){.name = span_make(span_skip(header->bytes, start).data, size)};
}

bool win32_resources_from_file(Win32Resources *resources, Span file, Error *error)
{
    Cursor cursor = cursor_over(file);
    while (cursor_remaining(&cursor)) {
        uint32_t data_size = cursor_u32(&cursor), header_size = cursor_u32(&cursor);
        Cursor header = cursor_over(cursor_span(&cursor, (uint64_t)header_size - 8));
        Win32Resource resource = {.data = cursor_span(&cursor, data_size)};
        resource.path[WIN32_TYPE] = read_file_id(&header);
        resource.path[WIN32_NAME] = read_file_id(&header);
        cursor_align(&header, 4);
        cursor_skip(&header, 6); /* Data version and memory flags. */
        resource.path[WIN32_LANGUAGE].number = cursor_u16(&header);
        if (cursor.failed || header.failed)
            return FAIL(error, "not a .res file, or one that is cut short");
        if (resource.path[WIN32_TYPE].name.size || resource.path[WIN32_TYPE].number)
            VECTOR_PUSH(resources, resource);
        if (cursor_remaining(&cursor))
            cursor_align(&cursor, 4);
    }
    return true;
}

static void write_file_entry(Buffer *file, const Win32Resource *resource, uint32_t memory_flags)
{
    size_t start = file->size;
    buffer_u32(file, (uint32_t)resource->data.size);
    buffer_u32(file, 0);
    for (const Win32Id *id = resource->path; id < resource->path + WIN32_LANGUAGE; id++) {
        buffer_add(file, id->name.size ? id->name : SPAN("\xFF\xFF"));
        buffer_u16(file, id->number);
    }
    buffer_align(file, 4);
    buffer_u32(file, 0);
    buffer_u16(file, memory_flags);
    buffer_u16(file, resource->path[WIN32_LANGUAGE].number);
    buffer_u64(file, 0);
    store_u32(file->data + start + 4, (uint32_t)(file->size - start));
    buffer_add(file, resource->data);
    buffer_align(file, 4);
}

void win32_resources_to_file(const Win32Resources *resources, Buffer *file)
{
    write_file_entry(file, &(Win32Resource){0}, 0); /* An empty entry marks the format. */
    VECTOR_EACH (resource, resources)
        write_file_entry(file, resource, FILE_MEMORY_FLAGS);
}

/* Names come before numbers. */
static int compare_ids(const Win32Id *a, const Win32Id *b)
{
    if (!a->name.size || !b->name.size)
        return a->name.size ? -1 : b->name.size ? 1 : COMPARE(a->number, b->number);
    for (size_t i = 0; i < MINIMUM(a->name.size, b->name.size); i += 2)
        if (load_u16(a->name.data + i) != load_u16(b->name.data + i))
            return COMPARE(load_u16(a->name.data + i), load_u16(b->name.data + i));
    return COMPARE(a->name.size, b->name.size);
}

static int compare_resources(const void *a, const void *b)
{
    const Win32Resource *first = a, *second = b;
    int order = 0;
    for (unsigned level = 0; level < WIN32_LEVELS && !order; level++)
        order = compare_ids(&first->path[level], &second->path[level]);
    return order;
}

void win32_resources_sort(Win32Resources *resources)
{
    VECTOR_SORT(resources, compare_resources);
}

typedef struct ResourceRun {
    const Win32Resource *first, *end;
} ResourceRun;

/* Takes the resources at the start of `rest` that belong to one entry of this level. Two
 * resources with the same path, as some libraries have, each keep a leaf. */
static ResourceRun take_entry(ResourceRun *rest, unsigned level)
{
    ResourceRun entry = {rest->first, rest->first + 1};
    while (level != WIN32_LANGUAGE && entry.end < rest->end &&
           !compare_ids(&entry.first->path[level], &entry.end->path[level]))
        entry.end++;
    rest->first = entry.end;
    return entry;
}

/* The directories come first, depth first. Names and leaves follow in the order of their use. */
typedef struct TreeWriter {
    Buffer *section;
    uint32_t rva, next_directory;
} TreeWriter;

static uint32_t size_of_directories(ResourceRun run, unsigned level)
{
    uint32_t size = DIRECTORY_SIZE;
    while (run.first < run.end) {
        ResourceRun entry = take_entry(&run, level);
        size += ENTRY_SIZE + (level == WIN32_LANGUAGE ? 0 : size_of_directories(entry, level + 1));
    }
    return size;
}

static uint32_t write_tree_id(Buffer *section, const Win32Id *id)
{
    if (!id->name.size)
        return id->number;
    uint32_t offset = (uint32_t)section->size;
    buffer_u16(section, (uint32_t)id->name.size / 2);
    buffer_add(section, id->name);
    buffer_align(section, 4);
    return offset | HIGH_BIT;
}

static uint32_t write_leaf(const TreeWriter *writer, Span data)
{
    Buffer *section = writer->section;
    uint32_t offset = (uint32_t)section->size;
    buffer_u32(section, writer->rva + offset + 16);
    buffer_u32(section, (uint32_t)data.size);
    buffer_u64(section, 0);
    buffer_add(section, data);
    buffer_align(section, 4);
    return offset;
}

static uint32_t write_directory(TreeWriter *writer, ResourceRun run, unsigned level)
{
    Buffer *section = writer->section;
    uint32_t offset = writer->next_directory, named = 0, numbered = 0;
    for (ResourceRun rest = run; rest.first < rest.end;)
        ++*(take_entry(&rest, level).first->path[level].name.size ? &named : &numbered);
    store_u16(section->data + offset + DIRECTORY_SIZE - 4, (uint16_t)named);
    store_u16(section->data + offset + DIRECTORY_SIZE - 2, (uint16_t)numbered);
    writer->next_directory += DIRECTORY_SIZE + (named + numbered) * ENTRY_SIZE;

    for (size_t slot = offset + DIRECTORY_SIZE; run.first < run.end; slot += ENTRY_SIZE) {
        ResourceRun entry = take_entry(&run, level);
        uint32_t id = write_tree_id(section, &entry.first->path[level]);
        uint32_t target = level == WIN32_LANGUAGE
                              ? write_leaf(writer, entry.first->data)
                              : write_directory(writer, entry, level + 1) | HIGH_BIT;
        store_u32(section->data + slot, id);
        store_u32(section->data + slot + 4, target);
    }
    return offset;
}

void win32_resources_to_section(Win32Resources *resources, Buffer *section, uint32_t rva)
{
    if (!resources->count)
        return;
    win32_resources_sort(resources);
    ResourceRun all = {resources->items, resources->items + resources->count};
    buffer_fill(section, 0, size_of_directories(all, WIN32_TYPE));
    write_directory(&(TreeWriter){section, rva, 0}, all, WIN32_TYPE);
    buffer_u32(section, 0); /* As Roslyn ends the section. */
}
