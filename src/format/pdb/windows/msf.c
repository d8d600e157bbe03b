#include "format/pdb/windows/msf.h"

#include "base/cursor.h"

#define MAGIC SPAN("Microsoft C/C++ MSF 7.00\r\n\032DS\0\0\0")
#define DELETED_STREAM UINT32_MAX /* In place of a size. */

enum {
    SMALLEST_BLOCK = 512,
    LARGEST_BLOCK = 32768,
};

bool msf_has_magic(Span file)
{
    return span_starts_with(file, MAGIC);
}

/* Reads the list of blocks of a stream of this size, and checks that the file has them. */
static MsfStream take_stream(const Msf *msf, Cursor *list, uint32_t size)
{
    uint64_t count = ((uint64_t)size + msf->block_size - 1) / msf->block_size;
    MsfStream stream = {size, .blocks = cursor_span(list, count * sizeof(uint32_t))};
    for (Cursor blocks = cursor_over(stream.blocks); cursor_remaining(&blocks);)
        if (cursor_u32(&blocks) >= msf->file.size / msf->block_size)
            cursor_fail(list);
    if (size > msf->file.size)
        cursor_fail(list);
    return list->failed ? (MsfStream){0} : stream;
}

static Span gather(Msf *msf, const MsfStream *stream)
{
    if (!stream->size)
        return (Span){0};
    uint8_t *bytes = ARENA_NEW(&msf->arena, uint8_t, stream->size);
    Cursor blocks = cursor_over(stream->blocks);
    for (size_t done = 0; done < stream->size; done += msf->block_size)
        memcpy(bytes + done, msf->file.data + (size_t)cursor_u32(&blocks) * msf->block_size,
               MINIMUM(msf->block_size, stream->size - done));
    return span_make(bytes, stream->size);
}

/* The directory has the number of streams, then each one's size, then each one's blocks. */
static bool read_directory(Msf *msf, Span bytes)
{
    Cursor directory = cursor_over(bytes);
    uint32_t count = cursor_u32(&directory);
    Cursor sizes = cursor_over(cursor_span(&directory, (uint64_t)count * sizeof(uint32_t)));
    if (directory.failed)
        return false;
    msf->streams = ARENA_NEW(&msf->arena, MsfStream, count);
    uint64_t total = 0;
    for (; msf->stream_count < count; msf->stream_count++) {
        uint32_t size = cursor_u32(&sizes);
        MsfStream stream = take_stream(msf, &directory, size == DELETED_STREAM ? 0 : size);
        msf->streams[msf->stream_count] = stream;
        total += stream.size;
    }
    return !directory.failed && total <= msf->file.size;
}

/* The header lists the blocks of the block map, which lists the blocks of the directory. */
static bool find_directory(Msf *msf, Cursor *header, Span *directory)
{
    cursor_skip(header, 2 * sizeof(uint32_t)); /* The free block map, and the number of blocks. */
    uint32_t size = cursor_u32(header);
    cursor_skip(header, sizeof(uint32_t));
    uint32_t block_count = size / msf->block_size + (size % msf->block_size != 0);
    MsfStream stream = take_stream(msf, header, block_count * (uint32_t)sizeof(uint32_t));
    Cursor block_map = cursor_over(gather(msf, &stream));
    stream = take_stream(msf, &block_map, size);
    *directory = gather(msf, &stream);
    return !header->failed && !block_map.failed;
}

bool msf_init(Msf *msf, Span file, Error *error)
{
    Cursor header = cursor_at(file, MAGIC.size);
    uint32_t size = cursor_u32(&header);
    *msf = (Msf){file, .block_size = size};
    if (header.failed)
        return FAIL(error, "it is cut short");
    if (size < SMALLEST_BLOCK || size > LARGEST_BLOCK || size & (size - 1))
        return FAIL(error, "its blocks cannot have %u bytes", size);
    Span directory;
    return (find_directory(msf, &header, &directory) && read_directory(msf, directory)) ||
           FAIL(error, "it is cut short, or its directory of streams is damaged");
}

void msf_deinit(Msf *msf)
{
    arena_deinit(&msf->arena);
}

Span msf_stream(Msf *msf, uint32_t number)
{
    if (number >= msf->stream_count)
        return (Span){0};
    MsfStream *stream = &msf->streams[number];
    if (!stream->bytes.size)
        stream->bytes = gather(msf, stream);
    return stream->bytes;
}
