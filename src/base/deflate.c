#include "base/deflate.h"

#include <libdeflate.h>

#include "base/memory.h"

enum {
    COMPRESSION_LEVEL = 6,
    BEST_POSSIBLE_RATIO = 1032,
    LARGEST_EXPANSION = 1 << 30,
};

void deflate_compress(Buffer *output, Span bytes)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (!compressor)
        memory_exhausted();
    size_t room = libdeflate_deflate_compress_bound(compressor, bytes.size);
    uint8_t *stream = buffer_extend(output, room);
    size_t size = libdeflate_deflate_compress(compressor, bytes.data, bytes.size, stream, room);
    output->size -= room - size;
    libdeflate_free_compressor(compressor);
}

bool deflate_expand(Buffer *output, Span stream, size_t size)
{
    if (!stream.size || size > LARGEST_EXPANSION || size / BEST_POSSIBLE_RATIO > stream.size)
        return false;
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    if (!decompressor)
        memory_exhausted();
    enum libdeflate_result result = libdeflate_deflate_decompress(
        decompressor, stream.data, stream.size, buffer_extend(output, size), size, NULL);
    libdeflate_free_decompressor(decompressor);
    return result == LIBDEFLATE_SUCCESS;
}
