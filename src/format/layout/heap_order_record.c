#include "base/memory.h"
#include "base/varint.h"
#include "format/layout/heap_order_private.h"
#include "format/metadata/string_heap.h"

typedef struct RecordedEntry {
    bool is_first_of_value, is_named; /* The second: a code has named it for a plain cell. */
} RecordedEntry;

typedef struct HeapRecorder {
    TableView view;
    ColumnKind kind;
    Span heap;
    size_t cell_count, value_limit;
    bool *is_used; /* By a cell's value. */
    bool is_malformed;

    uint32_t *entry_numbers; /* By a cell's value. They count from 1. */
    VECTOR(RecordedEntry) entries;
    Buffer cell_codes, entry_codes;
    uint32_t last_named;
} HeapRecorder;

static void recorder_deinit(HeapRecorder *recorder)
{
    memory_release(&recorder->is_used);
    memory_release(&recorder->entry_numbers);
    vector_deinit(&recorder->entries);
    buffer_deinit(&recorder->cell_codes);
    buffer_deinit(&recorder->entry_codes);
}

static void mark_used(void *context, HeapCell cell)
{
    HeapRecorder *recorder = context;
    recorder->cell_count++;
    if (cell.value < recorder->value_limit)
        recorder->is_used[cell.value] = true;
    else
        recorder->is_malformed = true;
}

/* Roslyn puts a suffix into the last name that ends with it. */
static bool holds_its_suffixes(const HeapRecorder *recorder, Span name, Span next)
{
    size_t start = (size_t)(name.data - recorder->heap.data), shortest = start + name.size;
    while (shortest > start && !recorder->is_used[shortest])
        shortest--;
    return shortest < start + name.size && !span_ends_with(next, span_skip(name, shortest - start));
}

/* Appends the unused names, if the heap is as builder_share_suffixes would make it. */
static bool record_sorted_names(const HeapRecorder *recorder, Buffer *part)
{
    Cursor heap = cursor_at(recorder->heap, 1);
    Span name = cursor_peek(&heap) ? cursor_terminated(&heap) : (Span){0}, next;
    put_number(part, 0);
    for (; name.size; name = next) {
        next = cursor_peek(&heap) ? cursor_terminated(&heap) : (Span){0};
        if (!holds_its_suffixes(recorder, name, next) ||
            (next.size && (compare_from_end(name, next) >= 0 || span_ends_with(name, next))))
            return false;
        if (!recorder->is_used[name.data - recorder->heap.data])
            buffer_add(part, span_make(name.data, name.size + 1));
    }
    size_t end = heap.offset;
    for (size_t offset = end; offset < recorder->heap.size; offset++)
        if (recorder->is_used[offset] || recorder->heap.data[offset])
            return false;
    part->size = span_trim_zeros(buffer_span(part)).size;
    return recorder->heap.size == end || recorder->heap.size == ALIGN_UP(end, 4);
}

/* `covered` is the end of the entry before. */
static void add_entry(HeapRecorder *recorder, uint32_t value, size_t *covered, Map *values)
{
    Span content = view_value(recorder->view, recorder->kind, value);
    size_t start = offset_of_value(recorder->kind, value);
    size_t end = start + stored_size(recorder->kind, content);
    bool is_suffix = start < *covered;
    recorder->is_malformed |=
        !content.data || (is_suffix && recorder->kind != KIND_STRING) ||
        content.data + content.size + (recorder->kind == KIND_STRING) != recorder->heap.data + end;
    put_number(&recorder->entry_codes, is_suffix          ? ENTRY_IS_SUFFIX
                                       : start > *covered ? ENTRY_AFTER_GAP
                                                          : ENTRY_FOLLOWS);
    if (start > *covered)
        put_bytes(&recorder->entry_codes,
                  span_make(recorder->heap.data + *covered, start - *covered));
    *covered = end;
    bool is_empty = !(recorder->kind == KIND_GUID ? span_trim_zeros(content) : content).size;
    VECTOR_PUSH(
        &recorder->entries,
        (RecordedEntry){.is_first_of_value = !is_empty && !map_insert(values, content)->value++});
    recorder->entry_numbers[value] = (uint32_t)recorder->entries.count;
}

static void add_entries(HeapRecorder *recorder)
{
    CLEANUP(map_deinit) Map values = {0};
    recorder->entry_numbers = memory_allocate(recorder->value_limit, sizeof(uint32_t));
    size_t covered = recorder->kind != KIND_GUID, hashed = 0;
    for (uint32_t value = 1; value < recorder->value_limit && !recorder->is_malformed; value++) {
        if (!recorder->is_used[value])
            continue;
        add_entry(recorder, value, &covered, &values);
        /* The suffixes of one long name could take quadratic time. */
        hashed += covered - offset_of_value(recorder->kind, value);
        recorder->is_malformed |= hashed > 16 * recorder->heap.size;
    }
    buffer_add(&recorder->entry_codes, span_skip(recorder->heap, covered));
}

static void add_cell_code(void *context, HeapCell cell)
{
    HeapRecorder *recorder = context;
    uint32_t number = recorder->entry_numbers[cell.value];
    RecordedEntry *entry = number ? &recorder->entries.items[number - 1] : NULL;
    if (!entry || (entry->is_named && entry->is_first_of_value && !is_container(cell))) {
        put_number(&recorder->cell_codes, 0);
        return;
    }
    put_number(&recorder->cell_codes, 1 + step_between(recorder->last_named, number));
    recorder->last_named = number;
    entry->is_named |= !is_container(cell);
}

static bool record_heap(Buffer *part, const Metadata *metadata, ColumnKind kind)
{
    CLEANUP(recorder_deinit) HeapRecorder recorder = {{.read = metadata}, .kind = kind};
    recorder.heap = view_heap(recorder.view, kind);
    recorder.value_limit =
        kind == KIND_GUID ? recorder.heap.size / sizeof(Guid) + 1 : MAXIMUM(recorder.heap.size, 1);
    recorder.is_used = memory_allocate(recorder.value_limit, sizeof(bool));
    heap_cells_visit(recorder.view, kind, mark_used, &recorder);
    if (recorder.is_malformed || (kind != KIND_GUID && span_at(recorder.heap, 0)))
        return false;
    if (kind == KIND_STRING && record_sorted_names(&recorder, part))
        return true;
    part->size = 0;
    add_entries(&recorder);
    if (recorder.is_malformed || !recorder.cell_count)
        return !recorder.is_malformed;
    heap_cells_visit(recorder.view, kind, add_cell_code, &recorder);
    put_number(part, recorder.cell_count);
    put_number(part, recorder.entries.count);
    put_bytes(part, span_trim_zeros(buffer_span(&recorder.cell_codes)));
    buffer_add(part, buffer_span(&recorder.entry_codes));
    return true;
}

bool heap_order_record(MetadataLayout *layout, const Metadata *metadata)
{
    bool has_strings = record_heap(&layout->strings, metadata, KIND_STRING);
    bool has_blobs = record_heap(&layout->blobs, metadata, KIND_BLOB);
    return record_heap(&layout->guids, metadata, KIND_GUID) && has_strings && has_blobs;
}
