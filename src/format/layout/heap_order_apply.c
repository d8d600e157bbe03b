#include "base/memory.h"
#include "base/varint.h"
#include "format/layout/heap_order_private.h"
#include "format/metadata/string_heap.h"

typedef struct PlacedEntry {
    HeapCell source; /* The first cell that names the entry, which gives its value. */
    bool has_source;
    uint32_t value; /* What a cell has for it in the new heap. */
} PlacedEntry;

typedef struct HeapPlacer {
    Builder *builder;
    ColumnKind kind;
    Cursor cell_codes;
    uint32_t last_named, entry_count;
    size_t cell_count;
    PlacedEntry *entries; /* By number, from 1. */
    uint32_t *moved;      /* By a cell's old value: its first place in the new heap, or zero. */
    Buffer heap, container;
} HeapPlacer;

static void placer_deinit(HeapPlacer *placer)
{
    memory_release(&placer->entries);
    memory_release(&placer->moved);
    buffer_deinit(&placer->heap);
    buffer_deinit(&placer->container);
}

static Span old_content(const HeapPlacer *placer, uint32_t value)
{
    return view_value((TableView){.built = placer->builder}, placer->kind, value);
}

/* The entry that the next cell's code names; or null. */
static PlacedEntry *take_named_entry(HeapPlacer *placer)
{
    uint64_t code = take_number(&placer->cell_codes);
    if (!code)
        return NULL;
    placer->last_named = after_step(placer->last_named, code - 1);
    return placer->last_named - 1 < placer->entry_count ? &placer->entries[placer->last_named]
                                                        : NULL;
}

static void find_source(void *context, HeapCell cell)
{
    HeapPlacer *placer = context;
    PlacedEntry *entry = take_named_entry(placer);
    placer->cell_count++;
    if (entry && !entry->has_source)
        *entry = (PlacedEntry){cell, .has_source = true};
}

/* Returns the value for a cell. */
static uint32_t append(HeapPlacer *placer, Span content)
{
    Buffer *heap = &placer->heap;
    if (placer->kind == KIND_GUID) {
        buffer_align(heap, sizeof(Guid));
        Guid guid = guid_from_bytes(content);
        buffer_add(heap, MAP_KEY(guid));
        return (uint32_t)(heap->size / sizeof guid);
    }
    size_t offset = heap->size;
    (placer->kind == KIND_BLOB ? buffer_counted : buffer_add)(heap, content);
    buffer_fill(heap, 0, placer->kind == KIND_STRING);
    return (uint32_t)offset;
}

/* A value that has no entry, as after an edit, is appended. */
static uint32_t first_place_of(void *context, uint32_t value)
{
    HeapPlacer *placer = context;
    if (value && !placer->moved[value])
        placer->moved[value] = append(placer, old_content(placer, value));
    return placer->moved[value];
}

/* Lasts until the next call. */
static Span new_content(HeapPlacer *placer, HeapCell cell)
{
    if (!is_container(cell))
        return old_content(placer, cell.value);
    placer->container.size = 0;
    container_rewrite(&placer->container, cell.column, old_content(placer, cell.value),
                      first_place_of, placer);
    return buffer_span(&placer->container);
}

static void note_place(HeapPlacer *placer, HeapCell cell, uint32_t place)
{
    if (cell.value && !is_container(cell) && !placer->moved[cell.value])
        placer->moved[cell.value] = place;
}

static void place_entry(HeapPlacer *placer, PlacedEntry *entry, Cursor *entry_codes)
{
    uint64_t code = take_number(entry_codes);
    if (code == ENTRY_AFTER_GAP)
        buffer_add(&placer->heap, take_bytes(entry_codes));
    if (!entry->has_source)
        return;
    Span content = new_content(placer, entry->source), heap = buffer_span(&placer->heap);
    bool is_suffix = code == ENTRY_IS_SUFFIX && placer->kind == KIND_STRING &&
                     heap.size > content.size + 1 && !heap.data[heap.size - 1] &&
                     span_ends_with(span_make(heap.data, heap.size - 1), content);
    entry->value = is_suffix ? (uint32_t)(heap.size - 1 - content.size) : append(placer, content);
    note_place(placer, entry->source, entry->value);
}

/* After an edit, a cell may name an entry that now has another cell's value. */
static bool entry_serves(HeapPlacer *placer, const PlacedEntry *entry, HeapCell cell)
{
    if (entry->source.value == cell.value && is_container(entry->source) == is_container(cell) &&
        (!is_container(cell) || entry->source.column == cell.column))
        return true;
    if (placer->kind != KIND_BLOB)
        return false;
    Span content = new_content(placer, cell);
    Cursor placed = cursor_at(buffer_span(&placer->heap), entry->value);
    return span_equal(cursor_counted(&placed), content);
}

static void move_cell(void *context, HeapCell cell)
{
    HeapPlacer *placer = context;
    const PlacedEntry *entry = take_named_entry(placer);
    uint32_t place;
    if (entry && entry_serves(placer, entry, cell))
        note_place(placer, cell, place = entry->value);
    else if (is_container(cell) && cell.value)
        place = append(placer, new_content(placer, cell));
    else
        place = first_place_of(placer, cell.value);
    if (cell.row)
        *builder_cell(placer->builder, cell.column, cell.row) = place;
}

/* Returns false, and changes nothing, if the part is for another number of cells. */
static bool place_entries(Builder *builder, Heap *heap, ColumnKind kind, Span part)
{
    Cursor input = cursor_over(part);
    uint64_t cell_count = take_number(&input);
    CLEANUP(placer_deinit)
    HeapPlacer placer = {builder, kind, .entry_count = take_at_most(&input, part.size)};
    Span cell_codes = take_bytes(&input);
    if (input.failed || !cell_count)
        return false;
    placer.entries = memory_allocate(placer.entry_count + 1, sizeof *placer.entries);
    placer.cell_codes = cursor_over(cell_codes);
    heap_cells_visit((TableView){.built = builder}, kind, find_source, &placer);
    if (placer.cell_count != cell_count)
        return false;

    placer.moved = memory_allocate(heap->bytes.size + 1, sizeof *placer.moved);
    buffer_fill(&placer.heap, 0, kind != KIND_GUID);
    for (uint32_t number = 1; number <= placer.entry_count; number++)
        place_entry(&placer, &placer.entries[number], &input);
    buffer_add(&placer.heap, cursor_rest(&input));

    placer.cell_codes = cursor_over(cell_codes);
    placer.last_named = 0;
    heap_cells_visit((TableView){.built = builder}, kind, move_cell, &placer);
    Buffer old = heap->bytes;
    heap->bytes = placer.heap;
    placer.heap = old;
    return true;
}

void heap_order_apply(const MetadataLayout *layout, Builder *builder)
{
    Span strings = buffer_span(&layout->strings);
    if (!place_entries(builder, &builder->strings, KIND_STRING, strings))
        builder_share_suffixes(builder, span_at(strings, 0) ? (Span){0} : span_skip(strings, 1));
    place_entries(builder, &builder->blobs, KIND_BLOB, buffer_span(&layout->blobs));
    place_entries(builder, &builder->guids, KIND_GUID, buffer_span(&layout->guids));
}
