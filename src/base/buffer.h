/* A growing run of bytes, for text and for binary formats. A zeroed Buffer is empty and ready. */
#pragma once

#include <stdarg.h>

#include "base/span.h"

typedef struct Buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
} Buffer;

void buffer_deinit(Buffer *buffer);
void buffer_grow(Buffer *buffer, size_t extra);

/* Reserves `size` more bytes and returns where they start. The buffer's size does not change. */
ALWAYS_INLINE uint8_t *buffer_room(Buffer *buffer, size_t size)
{
    if (__builtin_expect(size >= buffer->capacity - buffer->size, false))
        buffer_grow(buffer, size);
    return buffer->data + buffer->size;
}

/* Appends `size` bytes for the caller to fill. The pointer is valid until the buffer next grows. */
ALWAYS_INLINE uint8_t *buffer_extend(Buffer *buffer, size_t size)
{
    uint8_t *bytes = buffer_room(buffer, size);
    buffer->size += size;
    return bytes;
}

static inline Span buffer_span(const Buffer *buffer)
{
    return span_make(buffer->data, buffer->size);
}

/* What was added since the buffer had the size `start`. */
static inline Span buffer_since(const Buffer *buffer, size_t start)
{
    return span_skip(buffer_span(buffer), start);
}

/* `bytes` must not lie in the buffer. */
ALWAYS_INLINE void buffer_add(Buffer *buffer, Span bytes)
{
    if (bytes.data && bytes.size)
        memcpy(buffer_extend(buffer, bytes.size), bytes.data, bytes.size);
}

static inline void buffer_fill(Buffer *buffer, uint8_t byte, size_t count)
{
    memset(buffer_extend(buffer, count), byte, count);
}

/* Replaces bytes that the buffer has already. */
static inline void buffer_overwrite(Buffer *buffer, size_t offset, Span bytes)
{
    if (bytes.data && bytes.size)
        memcpy(buffer->data + offset, bytes.data, bytes.size);
}

/* The writable address of a byte that was read from the buffer through a span. */
static inline uint8_t *buffer_own(Buffer *buffer, const uint8_t *byte)
{
    return buffer->data + (byte - buffer->data);
}

/* Puts `bytes` before the byte at `offset`. */
void buffer_insert(Buffer *buffer, size_t offset, Span bytes);

/* Text. */

ALWAYS_INLINE void buffer_text(Buffer *buffer, const char *text)
{
    buffer_add(buffer, span_of(text));
}

static inline void buffer_char(Buffer *buffer, int character)
{
    *buffer_extend(buffer, 1) = (uint8_t)character;
}

/* Always writes AT_ONCE spaces: a memset of constant size is inlined as one or two vector
 * stores. */
static inline void buffer_spaces(Buffer *buffer, size_t count)
{
    enum {
        AT_ONCE = 32
    };
    uint8_t *spaces = memset(buffer_room(buffer, count + AT_ONCE), ' ', AT_ONCE);
    if (count > AT_ONCE)
        memset(spaces, ' ', count);
    buffer->size += count;
}

void buffer_decimal(Buffer *buffer, int64_t value);
void buffer_hex(Buffer *buffer, uint64_t value, int least_digits);
void buffer_hex_upper(Buffer *buffer, uint64_t value, int least_digits);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) VPRINTF_LIKE(2);

/* The text after the last newline. */
Span buffer_last_line(const Buffer *buffer);

/* The contents as a C string, until the buffer next changes. */
const char *buffer_string(Buffer *buffer);

/* Binary, little-endian. */

static inline void buffer_u8(Buffer *buffer, uint32_t value)
{
    *buffer_extend(buffer, 1) = (uint8_t)value;
}

static inline void buffer_u16(Buffer *buffer, uint32_t value)
{
    store_u16(buffer_extend(buffer, 2), (uint16_t)value);
}

static inline void buffer_u32(Buffer *buffer, uint32_t value)
{
    store_u32(buffer_extend(buffer, 4), value);
}

static inline void buffer_u64(Buffer *buffer, uint64_t value)
{
    buffer_u32(buffer, (uint32_t)value);
    buffer_u32(buffer, (uint32_t)(value >> 32));
}

/* Pads with zeros. */
static inline void buffer_align(Buffer *buffer, size_t alignment)
{
    buffer_fill(buffer, 0, ALIGN_UP(buffer->size, alignment) - buffer->size);
}

/* ECMA-335 II.23.2. An unsigned value must not exceed COMPRESSED_MAX, nor a signed one half that.
 */
#define COMPRESSED_MAX 0x1FFFFFFF
size_t compressed_size(uint32_t value);
void buffer_compressed(Buffer *buffer, uint32_t value);
void buffer_compressed_signed(Buffer *buffer, int32_t value);

/* Puts a compressed count before the items that it counts, which start at `offset`. */
void buffer_insert_compressed(Buffer *buffer, size_t offset, uint32_t value);

/* A compressed size, then the bytes. */
void buffer_counted(Buffer *buffer, Span bytes);
