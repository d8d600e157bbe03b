#include "format/pdb/windows/annotations.h"

#include "base/list.h"
#include "base/unicode.h"
#include "format/pdb/windows/symbols.h"

enum {
    DYNAMIC_FLAGS_SIZE = 64, /* A byte for each flag. */
    DYNAMIC_NAME_SIZE = 128,
};

typedef struct Annotation {
    struct Annotation *next;
    Span value;
} Annotation;

/* Constants in different scopes can have the same key. Their values are in the scopes' order. */
typedef LIST(Annotation) AnnotationQueue;

void annotations_deinit(Annotations *annotations)
{
    map_deinit(&annotations->queues);
    buffer_deinit(&annotations->key);
    arena_deinit(&annotations->arena);
}

static Span make_key(Annotations *annotations, CustomInfoKind kind, Span name, uint64_t place)
{
    annotations->key.size = 0;
    buffer_u8(&annotations->key, kind);
    buffer_u64(&annotations->key, place);
    buffer_add(&annotations->key, name);
    return buffer_span(&annotations->key);
}

/* The record gives a constant the slot 0. */
static Span dynamic_key(Annotations *annotations, Span name, uint32_t slot)
{
    return make_key(annotations, CUSTOM_DYNAMIC_LOCALS, name, slot == NO_SLOT ? 0 : slot);
}

/* The record has a scope only for a constant. */
static Span tuple_key(Annotations *annotations, Span name, uint32_t slot, uint32_t scope_start)
{
    return make_key(annotations, CUSTOM_TUPLE_NAMES, name,
                    (uint64_t)slot << 32 | (slot == NO_SLOT ? scope_start : 0));
}

static void put(Annotations *annotations, Span key, Span value)
{
    MapEntry *entry = map_insert(&annotations->queues, key);
    if (!entry->pointer)
        entry->pointer = ARENA_NEW(&annotations->arena, AnnotationQueue, 1);
    AnnotationQueue *queue = entry->pointer;
    Annotation *annotation = ARENA_NEW(&annotations->arena, Annotation, 1);
    annotation->value = arena_copy(&annotations->arena, value);
    LIST_APPEND(queue, annotation);
}

static Span take(Annotations *annotations, Span key)
{
    AnnotationQueue *queue = map_get_pointer(&annotations->queues, key);
    const Annotation *first = queue ? queue->first : NULL;
    if (!first)
        return (Span){0};
    queue->first = first->next;
    return first->value;
}

static void read_dynamic(Annotations *annotations, Cursor *record)
{
    Span flags = cursor_span(record, DYNAMIC_FLAGS_SIZE);
    uint32_t count = cursor_u32(record), slot = cursor_u32(record);
    uint8_t bits[DYNAMIC_FLAGS_SIZE / 8] = {0};
    for (size_t i = 0; i < MINIMUM(count, flags.size); i++)
        bits[i / 8] |= (uint8_t)((span_at(flags, i) != 0) << i % 8);
    Cursor units = cursor_over(cursor_span(record, DYNAMIC_NAME_SIZE));
    CLEANUP(buffer_deinit) Buffer name = {0};
    utf16_to_utf8(&name, take_wide_string(&units));
    put(annotations, dynamic_key(annotations, buffer_span(&name), slot),
        span_trim_zeros(span_make(bits, sizeof bits)));
}

static void read_tuple(Annotations *annotations, Cursor *record)
{
    uint32_t count = cursor_u32(record);
    Cursor names = *record;
    for (; count && !record->failed; count--)
        cursor_terminated(record);
    Span value = cursor_span(&names, record->offset - names.offset);
    uint32_t slot = cursor_u32(record), scope_start = cursor_u32(record);
    cursor_skip(record, sizeof(uint32_t)); /* The scope's end. */
    put(annotations, tuple_key(annotations, cursor_terminated(record), slot, scope_start), value);
}

static bool read_entries(Annotations *annotations, Span bytes,
                         void (*read)(Annotations *, Cursor *))
{
    Cursor record = cursor_over(bytes);
    for (uint32_t count = cursor_u32(&record); count && !record.failed; count--)
        read(annotations, &record);
    return !bytes.size || !record.failed;
}

bool annotations_read(Annotations *annotations, const CustomInfo *info)
{
    return read_entries(annotations, info->records[CUSTOM_DYNAMIC_LOCALS], read_dynamic) &&
           read_entries(annotations, info->records[CUSTOM_TUPLE_NAMES], read_tuple);
}

Span annotations_take_dynamic(Annotations *annotations, Span name, uint32_t slot)
{
    return take(annotations, dynamic_key(annotations, name, slot));
}

Span annotations_take_tuple(Annotations *annotations, Span name, uint32_t slot,
                            uint32_t scope_start)
{
    return take(annotations, tuple_key(annotations, name, slot, scope_start));
}
