#include "format/r2r/encoding.h"

enum {
    BLOCK_SIZE = 16,
    HAS_LOWER_HALF = 1,
    HAS_UPPER_HALF = 2,
    MOST_NIBBLES = 11,
};

static uint32_t read_number(Cursor *cursor, bool is_signed)
{
    unsigned size = (unsigned)__builtin_ctz(~(unsigned)cursor_peek(cursor)) + 1;
    if (size > 5)
        cursor_fail(cursor);
    uint64_t bytes = load_little_endian(cursor_span(cursor, size));
    if (size >= 5)
        return (uint32_t)(bytes >> 8);
    return (uint32_t)((is_signed ? sign_extend(bytes, size) : (int64_t)bytes) >> size);
}

uint32_t r2r_unsigned(Cursor *cursor)
{
    return read_number(cursor, false);
}

static uint32_t read_offset(Span offsets, uint64_t index, unsigned size, bool *failed)
{
    Cursor cursor = cursor_at(offsets, index * size);
    uint32_t offset = (uint32_t)load_little_endian(cursor_span(&cursor, size));
    *failed |= cursor.failed;
    return offset;
}

R2rArray r2r_array(Span section)
{
    Cursor cursor = cursor_over(section);
    uint32_t header = section.size ? r2r_unsigned(&cursor) : 0;
    R2rArray array = {cursor_rest(&cursor), header >> 2, 1U << (header & 3), cursor.failed};
    array.failed |= array.count / BLOCK_SIZE > array.bytes.size / array.offset_size;
    return array;
}

/* Walks a block's tree to an element. A node is followed by its lower child, and holds the distance
 * to its upper child. A node with neither child is a leaf, and holds the index of its one
 * element. */
static bool descend(Cursor *cursor, unsigned index)
{
    for (unsigned half = BLOCK_SIZE / 2; half; half /= 2) {
        size_t start = cursor->offset;
        uint32_t node = r2r_unsigned(cursor);
        if (!(node & (index & half ? HAS_UPPER_HALF : HAS_LOWER_HALF)))
            return node == index << 2;
        if (index & half)
            *cursor = cursor_at(cursor->bytes, start + (node >> 2));
    }
    return true;
}

bool r2r_array_get(R2rArray *array, uint32_t index, Cursor *element)
{
    if (index >= array->count || array->failed)
        return false;
    *element = cursor_at(array->bytes, read_offset(array->bytes, index / BLOCK_SIZE,
                                                   array->offset_size, &array->failed));
    bool found = descend(element, index % BLOCK_SIZE);
    array->failed |= element->failed;
    return found && !array->failed;
}

/* The buckets lie one after another, so only the first offset and the last matter. */
R2rEntries r2r_entries(Span section)
{
    R2rEntries entries = {.bytes = span_skip(section, 1), .unread = section.size};
    if (!section.size)
        return entries;
    unsigned offset_size = 1U << (span_at(section, 0) & 3), order = span_at(section, 0) >> 2;
    uint32_t start = read_offset(entries.bytes, 0, offset_size, &entries.failed);
    uint32_t end =
        read_offset(entries.bytes, 1ULL << MINIMUM(order, 32), offset_size, &entries.failed);
    Span buckets = {0};
    entries.failed |= !span_slice(entries.bytes, 0, end, &buckets) || start > end;
    entries.buckets = cursor_at(buckets, start);
    return entries;
}

bool r2r_entries_next(R2rEntries *entries, Cursor *entry)
{
    if (entries->failed || !cursor_remaining(&entries->buckets))
        return false;
    cursor_u8(&entries->buckets); /* Part of the hash. */
    uint32_t place = (uint32_t)entries->buckets.offset;
    *entry = cursor_over(span_skip(entries->bytes, place + read_number(&entries->buckets, true)));
    entries->failed = entries->buckets.failed;
    return !entries->failed;
}

void r2r_entries_finish(R2rEntries *entries, const Cursor *entry)
{
    entries->failed |= entry->failed || entry->offset > entries->unread;
    entries->unread -= entry->offset;
}

uint32_t r2r_bits(R2rBits *bits, unsigned count)
{
    for (; bits->held_count < count; bits->held_count += 8)
        bits->held |= (uint64_t)cursor_u8(&bits->cursor) << bits->held_count;
    uint32_t value = (uint32_t)(bits->held & ((1ULL << count) - 1));
    bits->held >>= count;
    bits->held_count -= count;
    return value;
}

uint32_t r2r_nibbles(R2rBits *bits)
{
    uint32_t value = 0;
    for (unsigned i = 0; i < MOST_NIBBLES; i++) {
        uint32_t nibble = r2r_bits(bits, 4);
        value = value << 3 | (nibble & 7);
        if (!(nibble & 8))
            return value;
    }
    cursor_fail(&bits->cursor);
    return 0;
}

void r2r_bits_align(R2rBits *bits)
{
    bits->held = bits->held_count = 0;
}
