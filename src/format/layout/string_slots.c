#include "format/layout/string_slots.h"

#include "base/digest.h"
#include "base/varint.h"

/* A slot is stored as one number: its count of UTF-16 units, above these bits. */
enum {
    SLOT_AFTER_GAP = 1,    /* The bytes before the slot follow the number. */
    SLOT_FLAG_FLIPPED = 2, /* The string's last byte is the opposite of user_string_flag. */
    SLOT_BITS = 2,
};

typedef struct StringSlot {
    uint32_t offset, size;
    uint32_t next_copy; /* A position in the list, or zero. */
    bool is_flag_flipped, is_filled;
} StringSlot;

static size_t stored_size(size_t units_size)
{
    return compressed_size((uint32_t)units_size + 1) + units_size + 1;
}

static Token string_token(uint32_t offset)
{
    return token_make(TABLE_USER_STRING, offset);
}

/* Recording. */

/* Fails unless the entry at this offset is one that the assembler could write. */
static bool read_entry(Span heap, uint32_t offset, Span *units, uint8_t *flag)
{
    Cursor cursor = cursor_at(heap, offset);
    Span entry = cursor_counted(&cursor);
    *units = span_make(entry.data, entry.size & ~(size_t)1);
    *flag = span_at(entry, units->size);
    return entry.size % 2 && *flag <= 1 && cursor.offset - offset == stored_size(units->size);
}

static void add_duplicates(Duplicates *duplicates, const SortItems *sorted, const uint32_t *offsets)
{
    for (size_t first = 0, i = 1; offsets && i < sorted->count; i++) {
        if (sorted->items[i].key != sorted->items[first].key)
            first = i;
        else
            duplicates_add(duplicates, string_token(offsets[sorted->items[first].value]),
                           string_token(offsets[sorted->items[i].value]));
    }
}

void string_slots_record(Layout *layout, const Usage *usage, Duplicates *duplicates)
{
    Span heap = usage->metadata->user_strings, units;
    CLEANUP(vector_deinit) SortItems keys = {0};
    CLEANUP(vector_deinit) VECTOR(uint32_t) offsets = {0};
    size_t end = 1;
    uint8_t flag;
    for (uint32_t offset = 1; offset < MINIMUM(heap.size, TOKEN_MAX_ROW + 1); offset++) {
        if (!atomic_load_explicit(&usage->strings[offset], memory_order_relaxed))
            continue;
        if (offset < end || !read_entry(heap, offset, &units, &flag)) {
            layout->is_in_doubt = true;
            continue;
        }
        put_number(&layout->user_strings,
                   units.size / 2 << SLOT_BITS | (offset > end ? SLOT_AFTER_GAP : 0) |
                       (flag != user_string_flag(units) ? SLOT_FLAG_FLIPPED : 0));
        if (offset > end)
            put_bytes(&layout->user_strings, span_make(heap.data + end, offset - end));
        end = offset + stored_size(units.size);
        VECTOR_PUSH(&keys, (SortItem){hash_bytes(0, units), (uint32_t)offsets.count});
        VECTOR_PUSH(&offsets, offset);
    }
    buffer_add(&layout->user_strings, span_skip(heap, end));
    key_list_record(&layout->keys, &keys);
    add_duplicates(duplicates, &keys, offsets.items);
}

/* Applying. */

static bool reserve_slot(StringSlots *slots, Cursor *input)
{
    uint32_t code = take_at_most(input, (uint64_t)TOKEN_MAX_ROW << SLOT_BITS);
    if (code & SLOT_AFTER_GAP)
        buffer_add(slots->heap, take_bytes(input));
    StringSlot slot = {(uint32_t)slots->heap->size, (code >> SLOT_BITS) * 2,
                       .is_flag_flipped = code & SLOT_FLAG_FLIPPED};
    if (input->failed || slots->heap->size > TOKEN_MAX_ROW)
        return false;
    buffer_fill(slots->heap, 0, stored_size(slot.size));
    VECTOR_PUSH(&slots->slots, slot);
    return true;
}

static void link_copies(StringSlots *slots, Duplicates *duplicates)
{
    for (uint32_t position = 1; position <= slots->slots.count; position++) {
        StringSlot *copy = &slots->slots.items[position - 1];
        StringSlot *original =
            &slots->slots.items[key_list_first_alike(&slots->keys, position) - 1];
        if (original == copy || original->size != copy->size)
            continue;
        copy->next_copy = original->next_copy;
        original->next_copy = position;
        duplicates_add(duplicates, string_token(original->offset), string_token(copy->offset));
    }
}

void string_slots_init(StringSlots *slots, Builder *builder, Cursor *keys, Span part,
                       Duplicates *duplicates)
{
    *slots = (StringSlots){.heap = &builder->user_strings.bytes};
    key_list_init(&slots->keys, keys);
    buffer_u8(slots->heap, 0);
    Cursor input = cursor_over(part);
    while (slots->slots.count < slots->keys.count)
        if (!reserve_slot(slots, &input))
            break;
    buffer_add(slots->heap, cursor_rest(&input));
    link_copies(slots, duplicates);
}

void string_slots_deinit(StringSlots *slots)
{
    key_list_deinit(&slots->keys);
    vector_deinit(&slots->slots);
}

static void fill(Buffer *heap, StringSlot *slot, Span units)
{
    size_t size = heap->size;
    heap->size = slot->offset;
    buffer_compressed(heap, slot->size + 1);
    buffer_add(heap, units);
    buffer_u8(heap, user_string_flag(units) ^ slot->is_flag_flipped);
    heap->size = size;
    slot->is_filled = true;
}

uint32_t string_slots_take(StringSlots *slots, Span units)
{
    uint32_t position = key_list_find(&slots->keys, hash_bytes(0, units));
    StringSlot *slot = position - 1 < slots->slots.count ? &slots->slots.items[position - 1] : NULL;
    if (!slot || slot->is_filled || slot->size != units.size)
        return 0;
    for (; position; position = slots->slots.items[position - 1].next_copy)
        fill(slots->heap, &slots->slots.items[position - 1], units);
    return slot->offset;
}
