#include "ngen/original.h"

#include "base/cursor.h"

#define MAGIC SPAN("ilk orig")

enum {
    FORMAT_VERSION = 1,
    DIGEST_SIZE = 32,
    IMAGE_SIZE = DIGEST_SIZE + 2 * sizeof(uint32_t),
    FLAG_DEBUGGABLE = 1,
};

static Digest digest(Span bytes)
{
    return digest_of(DIGEST_SHA256, bytes);
}

KnownImage known_image_of(Span image, NgenRecipe recipe)
{
    return (KnownImage){digest(image), recipe};
}

const char *original_path(Arena *arena, const char *path)
{
    return arena_format(arena, "%s" ORIGINAL_SUFFIX, path);
}

bool original_init(Original *original, const char *path, Error *error)
{
    *original = (Original){0};
    if (!mapped_file_init(&original->file, path, error))
        return false;
    Cursor file = cursor_over(original->file.bytes);
    bool is_ours = span_equal(cursor_span(&file, MAGIC.size), MAGIC);
    uint32_t version = cursor_u32(&file);
    if (is_ours && version > FORMAT_VERSION)
        return FAIL(error, "%s has format %u, which needs a later release of ilk", path, version);
    original->images = cursor_span(&file, (uint64_t)cursor_u32(&file) * IMAGE_SIZE);
    original->assembly = cursor_span(&file, cursor_u64(&file));
    Digest sum = digest(span_make(file.bytes.data, file.offset));
    return (is_ours && span_equal(cursor_rest(&file), digest_span(&sum))) ||
           FAIL(error, "%s is damaged, so only a new build can bring the original back", path);
}

void original_deinit(Original *original)
{
    mapped_file_deinit(&original->file);
    *original = (Original){0};
}

bool original_knows(const Original *original, Span image, KnownImage *known)
{
    known->digest = digest(image);
    for (Cursor images = cursor_over(original->images); cursor_remaining(&images);) {
        Span each = cursor_span(&images, DIGEST_SIZE);
        known->recipe.major_version = cursor_u32(&images);
        known->recipe.is_debuggable = cursor_u32(&images) & FLAG_DEBUGGABLE;
        if (span_equal(each, digest_span(&known->digest)))
            return true;
    }
    return false;
}

void original_write(Buffer *file, Span assembly, const KnownImage *images, uint32_t count)
{
    size_t start = file->size;
    buffer_add(file, MAGIC);
    buffer_u32(file, FORMAT_VERSION);
    buffer_u32(file, count);
    for (const KnownImage *image = images; image < images + count; image++) {
        buffer_add(file, digest_span(&image->digest));
        buffer_u32(file, image->recipe.major_version);
        buffer_u32(file, image->recipe.is_debuggable ? FLAG_DEBUGGABLE : 0);
    }
    buffer_u64(file, assembly.size);
    buffer_add(file, assembly);
    Digest sum = digest(buffer_since(file, start));
    buffer_add(file, digest_span(&sum));
}
