#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

void buffer_deinit(Buffer *buffer)
{
    free(buffer->data);
    *buffer = (Buffer){0};
}

void buffer_grow(Buffer *buffer, size_t extra)
{
    buffer->capacity = MAXIMUM(buffer->capacity * 2, buffer->size + extra + 64);
    buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
}

void buffer_insert(Buffer *buffer, size_t offset, Span bytes)
{
    if (!bytes.size)
        return;
    size_t moved = buffer->size - offset;
    buffer_extend(buffer, bytes.size);
    memmove(buffer->data + offset + bytes.size, buffer->data + offset, moved);
    memcpy(buffer->data + offset, bytes.data, bytes.size);
}

void buffer_decimal(Buffer *buffer, int64_t value)
{
    char digits[20];
    size_t start = sizeof digits;
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do
        digits[--start] = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (value < 0)
        buffer_char(buffer, '-');
    buffer_add(buffer, span_make(digits + start, sizeof digits - start));
}

static void add_hex(Buffer *buffer, uint64_t value, int count, const char alphabet[16])
{
    while (count < 16 && value >> 4 * count)
        count++;
    uint8_t *digits = buffer_extend(buffer, (size_t)count);
    for (; count > 0; value >>= 4)
        digits[--count] = (uint8_t)alphabet[value & 15];
}

void buffer_hex(Buffer *buffer, uint64_t value, int least_digits)
{
    add_hex(buffer, value, least_digits, "0123456789abcdef");
}

void buffer_hex_upper(Buffer *buffer, uint64_t value, int least_digits)
{
    add_hex(buffer, value, least_digits, "0123456789ABCDEF");
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments)
{
    va_list counted;
    va_copy(counted, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, counted);
    va_end(counted);
    vsnprintf((char *)buffer_extend(buffer, size + 1), size + 1, format, arguments);
    buffer->size--;
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

Span buffer_last_line(const Buffer *buffer)
{
    size_t line_end = span_find_last(buffer_span(buffer), '\n');
    return buffer_since(buffer, line_end == buffer->size ? 0 : line_end + 1);
}

const char *buffer_string(Buffer *buffer)
{
    buffer_char(buffer, 0);
    buffer->size--;
    return (const char *)buffer->data;
}

size_t compressed_size(uint32_t value)
{
    return value < 0x80 ? 1 : value < 0x4000 ? 2 : 4;
}

static void store_compressed(uint8_t *bytes, size_t size, uint32_t value)
{
    value |= size == 1 ? 0 : size == 2 ? 0x8000 : 0xC0000000;
    for (; size > 0; value >>= 8)
        bytes[--size] = (uint8_t)value;
}

void buffer_compressed(Buffer *buffer, uint32_t value)
{
    size_t size = compressed_size(value);
    store_compressed(buffer_extend(buffer, size), size, value);
}

void buffer_compressed_signed(Buffer *buffer, int32_t value)
{
    size_t size = compressed_size((uint32_t)(value < 0 ? ~value : value) << 1);
    uint32_t mask = size == 1 ? 0x7F : size == 2 ? 0x3FFF : COMPRESSED_MAX;
    store_compressed(buffer_extend(buffer, size), size,
                     ((uint32_t)value << 1 & mask) | (value < 0));
}

void buffer_insert_compressed(Buffer *buffer, size_t offset, uint32_t value)
{
    uint8_t bytes[4];
    size_t size = compressed_size(value);
    store_compressed(bytes, size, value);
    buffer_insert(buffer, offset, span_make(bytes, size));
}

void buffer_counted(Buffer *buffer, Span bytes)
{
    buffer_compressed(buffer, (uint32_t)bytes.size);
    buffer_add(buffer, bytes);
}
