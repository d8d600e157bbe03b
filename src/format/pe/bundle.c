#include "format/pe/bundle.h"

#include "base/cursor.h"
#include "base/deflate.h"
#include "base/digest.h"
#include "format/pe/image.h"

/* The bundle signature, which every apphost holds. The eight bytes before it are the manifest's
 * offset, or zero. It is the SHA-256 of ".net core bundle\n". */
#define MARK                                                                \
    SPAN("\x8B\x12\x02\xB9\x6A\x61\x20\x38\x72\x7B\x93\x02\x14\xD7\xA0\x32" \
         "\x13\xF5\xB9\xE6\xEF\xAE\x33\x18\xEE\x3B\x2D\xCE\x24\xB3\x6A\xAE")

enum {
    /* Adds the locations of deps.json and runtimeconfig.json, and flags. */
    VERSION_WITH_PLACES = 2,
    PLACES_SIZE = 5 * sizeof(uint64_t),
    VERSION_WITH_COMPRESSION = 6,
    LARGEST_DEFLATED_FILE = 1 << 29, /* Limits the expanded size, since files expand in memory. */
};

bool is_apphost(Span executable)
{
    return (!span_starts_with(executable, SPAN("MZ")) || image_is_native(executable)) &&
           span_search(executable, MARK) < executable.size;
}

/* Reads a string with a 7-bit encoded size of one or two bytes. */
static Span read_text(Cursor *manifest)
{
    uint32_t size = cursor_u8(manifest);
    if (size & 0x80)
        size = (size & 0x7F) | (uint32_t)cursor_u8(manifest) << 7;
    return cursor_span(manifest, size);
}

static BundledFile read_entry(Cursor *manifest, uint32_t version)
{
    size_t start = manifest->offset;
    uint64_t offset = cursor_u64(manifest), size = cursor_u64(manifest);
    uint64_t deflated_size = version >= VERSION_WITH_COMPRESSION ? cursor_u64(manifest) : 0;
    cursor_u8(manifest); /* The kind of file. */
    BundledFile file = {read_text(manifest), .size = size, .is_deflated = deflated_size,
                        .entry_offset = start};
    if (!span_slice(manifest->bytes, offset, deflated_size ? deflated_size : size, &file.stored))
        cursor_fail(manifest);
    return file;
}

typedef struct BundleHeader {
    size_t place;    /* Of the manifest's offset. */
    uint64_t offset; /* Zero if there is no manifest. */
    uint32_t version, count;
    Span id;
} BundleHeader;

/* Leaves the cursor at the first entry. */
static BundleHeader read_header(Span executable, Cursor *manifest)
{
    size_t mark = span_search(executable, MARK);
    Cursor place = cursor_at(executable, mark - sizeof(uint64_t));
    BundleHeader header = {place.offset, .offset = mark < executable.size ? cursor_u64(&place) : 0};
    *manifest = cursor_at(executable, header.offset);
    if (!header.offset)
        return header;
    header.version = cursor_u32(manifest);
    cursor_u32(manifest); /* The minor version. */
    header.count = cursor_u32(manifest);
    header.id = read_text(manifest);
    cursor_skip(manifest, header.version >= VERSION_WITH_PLACES ? PLACES_SIZE : 0);
    return header;
}

bool bundle_read(Span executable, BundledFiles *files, Error *error)
{
    Cursor manifest;
    BundleHeader header = read_header(executable, &manifest);
    /* Files cannot overlap, so their total size is bounded. That bounds the time to list them. */
    uint64_t stored = 0;
    while (header.count-- > 0 && !manifest.failed && stored <= executable.size) {
        VECTOR_PUSH(files, read_entry(&manifest, header.version));
        stored += VECTOR_LAST(files)->stored.size;
    }
    return (!manifest.failed && stored <= executable.size) ||
           FAIL(error, "the manifest of its bundled files is damaged");
}

static void overwrite_u64(Buffer *bytes, size_t offset, uint64_t value)
{
    for (size_t i = 0; i < sizeof value && offset + i < bytes->size; i++)
        bytes->data[offset + i] = (uint8_t)(value >> 8 * i);
}

/* The host keeps files that it has extracted in a folder that is named for the bundle's id. */
static void change_id(Buffer *manifest, size_t offset, size_t size, Span contents)
{
    uint64_t hash = hash_bytes(hash_bytes(0, buffer_span(manifest)), contents);
    for (size_t i = 0; i < size && offset + i < manifest->size; i++)
        manifest->data[offset + i] = (uint8_t)('a' + hash_number(hash, i) % ('z' - 'a'));
}

/* The new contents and a new manifest go where the old manifest began. Whatever followed that, such
 * as a signature, would no longer be valid. */
void bundle_replace(Span executable, const BundledFile *file, Span contents, Buffer *result)
{
    enum {
        ASSEMBLY_ALIGNMENT = 4096
    };
    Cursor entries;
    BundleHeader header = read_header(executable, &entries);
    size_t end_of_files = header.offset;
    while (header.count-- > 0) {
        Span stored = read_entry(&entries, header.version).stored;
        end_of_files = MAXIMUM(end_of_files, (size_t)(stored.data - executable.data) + stored.size);
    }
    buffer_add(result,
               span_make(executable.data, MAXIMUM(end_of_files, header.place + sizeof(uint64_t))));
    buffer_align(result, ASSEMBLY_ALIGNMENT);
    CLEANUP(buffer_deinit) Buffer manifest = {0};
    buffer_add(&manifest,
               span_make(executable.data + header.offset, entries.offset - header.offset));
    size_t entry = file->entry_offset - header.offset;
    overwrite_u64(&manifest, entry, result->size);
    overwrite_u64(&manifest, entry + sizeof(uint64_t), contents.size);
    if (header.version >= VERSION_WITH_COMPRESSION)
        overwrite_u64(&manifest, entry + 2 * sizeof(uint64_t), 0);
    change_id(&manifest, (size_t)(header.id.data - executable.data) - header.offset, header.id.size,
              contents);
    buffer_add(result, contents);
    overwrite_u64(result, header.place, result->size);
    buffer_add(result, buffer_span(&manifest));
}

const BundledFile *bundle_find(const BundledFiles *files, Span name)
{
    VECTOR_EACH (file, files)
        if (span_equal(file->name, name))
            return file;
    return NULL;
}

Span bundle_main_stem(const BundledFiles *files)
{
    const Span suffix = SPAN(".runtimeconfig.json");
    VECTOR_EACH (file, files)
        if (span_ends_with(file->name, suffix))
            return span_make(file->name.data, file->name.size - suffix.size);
    return (Span){0};
}

bool bundled_file_read(const BundledFile *file, Buffer *contents, Error *error)
{
    if (file->is_deflated && file->size > LARGEST_DEFLATED_FILE)
        return FAIL(error, "the bundled %.*s would take more than %d MB once it is decompressed",
                    SPAN_ARGS(file->name), LARGEST_DEFLATED_FILE >> 20);
    if (!file->is_deflated)
        buffer_add(contents, file->stored);
    return !file->is_deflated || deflate_expand(contents, file->stored, file->size) ||
           FAIL(error, "the bundled %.*s cannot be decompressed", SPAN_ARGS(file->name));
}
