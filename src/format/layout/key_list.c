#include "format/layout/key_list.h"

#include "base/varint.h"
#include "format/metadata/schema.h"

enum {
    /* With these, a new thing matches an old one's key at most once in 16,384 times. It then takes
     * that thing's place, which is harmless but for the old thing's token. */
    SPARE_BITS = 14,
    MOST_BITS = 56,
};

static unsigned bits_needed(const SortItems *sorted)
{
    unsigned bits = SPARE_BITS + 64 - (unsigned)__builtin_clzll(sorted->count);
    for (size_t i = 1; i < sorted->count; i++) {
        uint64_t difference = sorted->items[i - 1].key ^ sorted->items[i].key;
        if (difference)
            bits = MAXIMUM(bits, (unsigned)__builtin_clzll(difference) + 1);
    }
    return MINIMUM(bits, MOST_BITS);
}

static size_t packed_size(size_t count, unsigned bits)
{
    return (count * bits + 7) / 8;
}

void key_list_record(Buffer *output, SortItems *keys)
{
    put_number(output, keys->count);
    if (!keys->count)
        return;
    sort_by_key(keys->items, keys->count);
    unsigned bits = bits_needed(keys);
    put_number(output, bits);
    size_t start = output->size;
    buffer_fill(output, 0, packed_size(keys->count, bits));
    VECTOR_EACH (item, keys) {
        size_t first_bit = (size_t)item->value * bits;
        uint8_t *byte = output->data + start + first_bit / 8;
        for (uint64_t rest = item->key >> (64 - bits) << first_bit % 8; rest; rest >>= 8)
            *byte++ |= (uint8_t)rest;
    }
}

static uint64_t shortened_at(const KeyList *list, uint32_t position)
{
    size_t first_bit = (size_t)(position - 1) * list->bits;
    Span bytes = span_skip(list->packed, first_bit / 8);
    uint64_t word = bytes.size >= sizeof word ? load_u64(bytes.data) : load_little_endian(bytes);
    return word >> first_bit % 8 & ((1ULL << list->bits) - 1);
}

void key_list_init(KeyList *list, Cursor *input)
{
    *list = (KeyList){0};
    uint32_t count = take_at_most(input, TOKEN_MAX_ROW);
    if (!count)
        return;
    list->bits = take_at_most(input, MOST_BITS);
    list->packed = cursor_span(input, packed_size(count, list->bits));
    if (input->failed || list->bits < SPARE_BITS)
        return;
    list->count = count;
    map_reserve(&list->firsts, count);
    for (uint32_t position = count; position > 0; position--) {
        uint64_t key = shortened_at(list, position);
        map_put(&list->firsts, MAP_KEY(key), position);
    }
}

void key_list_deinit(KeyList *list)
{
    map_deinit(&list->firsts);
}

uint32_t key_list_find(const KeyList *list, uint64_t key)
{
    uint64_t shortened = list->count ? key >> (64 - list->bits) : 0;
    return (uint32_t)map_get(&list->firsts, MAP_KEY(shortened));
}

uint32_t key_list_first_alike(const KeyList *list, uint32_t position)
{
    if (list->firsts.count == list->count)
        return position;
    uint64_t key = shortened_at(list, position);
    return (uint32_t)map_get(&list->firsts, MAP_KEY(key));
}
