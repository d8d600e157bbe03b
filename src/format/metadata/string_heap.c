#include "format/metadata/string_heap.h"

#include "base/memory.h"
#include "base/unicode.h"

enum {
    KEY_SIZE = sizeof(uint64_t),
    KEY_NOT_ASCII = 0x80,
    KEY_NAME_ENDS = 0xFF,
    DEEPEST_KEY =
        32 * KEY_SIZE, /* Bounds the recursion. Longer suffixes are compared one by one. */
};

/* Orders the character that the byte at `index` belongs to, by its last UTF-16 unit and then by its
 * first. A byte that is not UTF-8 comes after every character. */
static uint64_t rank_of_character(Span name, size_t index)
{
    size_t start = index;
    while (start > 0 && index - start < 3 && utf8_continues(name.data[start]))
        start--;
    uint32_t character;
    if (utf8_decode(span_skip(name, start), &character) <= index - start)
        return (uint64_t)(0x10000 + name.data[index]) << 32;
    return (uint64_t)(character > 0xFFFF ? 0xDC00 | (character & 0x3FF) : character) << 32 |
           character;
}

int compare_from_end(Span a, Span b)
{
    size_t in_a = a.size, in_b = b.size;
    while (in_a > 0 && in_b > 0 && a.data[in_a - 1] == b.data[in_b - 1]) {
        in_a--;
        in_b--;
    }
    if (!in_a || !in_b)
        return COMPARE(in_b, in_a);
    if (a.data[in_a - 1] < KEY_NOT_ASCII || b.data[in_b - 1] < KEY_NOT_ASCII)
        return COMPARE(a.data[in_a - 1], b.data[in_b - 1]);
    return COMPARE(rank_of_character(a, in_a - 1), rank_of_character(b, in_b - 1));
}

typedef struct HeapName {
    uint32_t offset, size; /* In the old heap. */
} HeapName;

typedef struct Sorter {
    const uint8_t *heap;
    VECTOR(HeapName) names;
    SortItems order; /* Each value is an index into `names`. */
    /* For each name: nonzero once it is listed, and in the end its new offset. */
    uint32_t *moved;
} Sorter;

static void sorter_deinit(Sorter *sorter)
{
    vector_deinit(&sorter->names);
    vector_deinit(&sorter->order);
    memory_release(&sorter->moved);
}

/* A name takes at least two bytes, so half of its offset is enough to tell it from the others. */
static uint32_t *moved_at(const Sorter *sorter, size_t offset)
{
    return &sorter->moved[(offset + 1) / 2];
}

static Span name_of(const Sorter *sorter, const SortItem *item)
{
    HeapName name = sorter->names.items[item->value];
    return span_make(sorter->heap + name.offset, name.size);
}

/* The eight bytes that precede the name's last `depth` bytes, as a number in the heap's order. The
 * key stops at a byte outside ASCII, which only compare_from_end can place. */
static uint64_t key_of(Span name, size_t depth)
{
    if (name.size >= depth + KEY_SIZE) {
        uint64_t bytes = load_u64(name.data + name.size - depth - KEY_SIZE);
        if (!(bytes & 0x8080808080808080U))
            return bytes;
    }
    uint64_t key = 0;
    for (size_t i = depth, shift = 56; i < depth + KEY_SIZE; i++, shift -= 8) {
        uint8_t byte =
            i < name.size ? MINIMUM(name.data[name.size - 1 - i], KEY_NOT_ASCII) : KEY_NAME_ENDS;
        key |= (uint64_t)byte << shift;
        if (byte >= KEY_NOT_ASCII)
            break;
    }
    return key;
}

typedef struct ComparedName {
    Span name;
    SortItem item;
} ComparedName;

static int compare_names(const void *a, const void *b)
{
    return compare_from_end(((const ComparedName *)a)->name, ((const ComparedName *)b)->name);
}

static void sort_by_comparing(const Sorter *sorter, SortItem *items, size_t count)
{
    CLEANUP(vector_deinit) VECTOR(ComparedName) names = {0};
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(&names, (ComparedName){name_of(sorter, &items[i]), items[i]});
    VECTOR_SORT(&names, compare_names);
    for (size_t i = 0; i < count; i++)
        items[i] = names.items[i].item;
}

/* Sorts names whose last `depth` bytes are the same. */
static void sort_names(const Sorter *sorter, SortItem *items, size_t count, size_t depth)
{
    for (size_t i = 0; i < count; i++)
        items[i].key = key_of(name_of(sorter, &items[i]), depth);
    sort_by_key(items, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint64_t key = items[first].key;
        while (end < count && items[end].key == key)
            end++;
        if (end - first == 1)
            continue;
        if (key & 0x8080808080808080U || depth >= DEEPEST_KEY)
            sort_by_comparing(sorter, items + first, end - first);
        else
            sort_names(sorter, items + first, end - first, depth + KEY_SIZE);
    }
}

static void list_name(Sorter *sorter, uint32_t *offset)
{
    if (!*offset || *moved_at(sorter, *offset))
        return;
    *moved_at(sorter, *offset) = true;
    VECTOR_PUSH(&sorter->order, (SortItem){.value = (uint32_t)sorter->names.count});
    VECTOR_PUSH(&sorter->names,
                (HeapName){*offset, (uint32_t)strlen((const char *)sorter->heap + *offset)});
}

static void move_name(Sorter *sorter, uint32_t *offset)
{
    *offset = *moved_at(sorter, *offset);
}

ALWAYS_INLINE void visit_cells(Builder *builder, Sorter *sorter,
                               void (*visit)(Sorter *sorter, uint32_t *offset))
{
    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (schema_columns[column].kind == KIND_STRING)
            for (uint32_t row = builder->rows[schema_columns[column].table]; row > 0; row--)
                visit(sorter, builder_cell(builder, column, row));
}

static void write_names(Sorter *sorter, Buffer *heap)
{
    buffer_u8(heap, 0);
    Span previous = {0};
    VECTOR_EACH (item, &sorter->order) {
        Span name = name_of(sorter, item);
        if (!span_ends_with(previous, name))
            buffer_add(heap, span_make(name.data, name.size + 1));
        *moved_at(sorter, (size_t)(name.data - sorter->heap)) =
            (uint32_t)(heap->size - name.size - 1);
        previous = name;
    }
}

void builder_share_suffixes(Builder *builder, Span unused)
{
    CLEANUP(vector_deinit) VECTOR(uint32_t) extras = {0};
    while (unused.size)
        VECTOR_PUSH(&extras, builder_string(builder, span_split(&unused, 0)));
    CLEANUP(buffer_deinit) Buffer old = builder->strings.bytes;
    builder->strings.bytes = (Buffer){0};
    buffer_room(&builder->strings.bytes, old.size);

    CLEANUP(sorter_deinit)
    Sorter sorter = {old.data, .moved = memory_allocate(old.size / 2 + 1, sizeof(uint32_t))};
    VECTOR_EACH (offset, &extras)
        list_name(&sorter, offset);
    visit_cells(builder, &sorter, list_name);
    sort_names(&sorter, sorter.order.items, sorter.order.count, 0);
    write_names(&sorter, &builder->strings.bytes);
    visit_cells(builder, &sorter, move_name);
}
