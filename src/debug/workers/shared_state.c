#include "debug/workers/shared_state.h"

#include <stdlib.h>

#include "base/memory.h"
#include "debug/workers/state_entries.h"

typedef struct StateEntry {
    EntryKey key;
    Buffer bytes; /* Empty if the other end lacks the entry. */
    bool is_seen; /* In the collection that is under way. */
} StateEntry;

struct StateCollector {
    SharedState *state;
    Codec changes;
};

void shared_state_deinit(SharedState *state)
{
    VECTOR_EACH (entry, &state->entries) {
        buffer_deinit(&(*entry)->bytes);
        free(*entry);
    }
    vector_deinit(&state->entries);
    map_deinit(&state->index);
}

static StateEntry *entry_of(SharedState *state, EntryKey key)
{
    MapEntry *slot = map_insert(&state->index, MAP_KEY(key));
    if (!slot->pointer) {
        StateEntry *entry = slot->pointer = memory_allocate(1, sizeof *entry);
        *entry = (StateEntry){.key = key};
        VECTOR_PUSH(&state->entries, entry);
    }
    return slot->pointer;
}

static void entry_set(StateEntry *entry, Span bytes)
{
    entry->bytes.size = 0;
    buffer_add(&entry->bytes, bytes);
}

static void change_code(Codec *codec, EntryKey *key, Span *bytes)
{
    CODEC_ENUM(codec, &key->kind, ENTRY_OF_FACE);
    codec_u32(codec, &key->number);
    codec_span(codec, bytes);
}

void state_put_entry(StateCollector *collector, EntryKey key, Span bytes)
{
    StateEntry *entry = entry_of(collector->state, key);
    entry->is_seen = true;
    if (span_equal(buffer_span(&entry->bytes), bytes))
        return;
    entry_set(entry, bytes);
    change_code(&collector->changes, &key, &bytes);
}

void state_put_face_entry(StateCollector *collector, uint32_t number, Span entry)
{
    state_put_entry(collector, (EntryKey){ENTRY_OF_FACE, number}, entry);
}

static bool is_sent_by(EntryKind kind, bool is_worker)
{
    return kind != (is_worker ? ENTRY_OF_SETTINGS : ENTRY_OF_HITS);
}

void shared_state_collect(SharedState *state, Buffer *changes)
{
    StateCollector collector = {state, codec_writing(changes)};
    VECTOR_EACH (entry, &state->entries)
        (*entry)->is_seen = false;
    session_collect_entries(state->session, state->is_worker, &collector);
    if (state->face.collect)
        state->face.collect(state->face.face, &collector);
    VECTOR_EACH (entry, &state->entries)
        if (!(*entry)->is_seen && is_sent_by((*entry)->key.kind, state->is_worker))
            state_put_entry(&collector, (*entry)->key, (Span){0});
}

void shared_state_apply(SharedState *state, Span changes)
{
    for (Codec codec = codec_reading(changes); cursor_remaining(&codec.input);) {
        EntryKey key = {0};
        Span bytes = {0};
        change_code(&codec, &key, &bytes);
        if (codec.input.failed || !is_sent_by(key.kind, !state->is_worker))
            return;
        StateEntry *entry = entry_of(state, key);
        entry_set(entry, bytes);
        if (key.kind != ENTRY_OF_FACE)
            session_apply_entry(state->session, key, buffer_span(&entry->bytes));
        else if (state->face.apply)
            state->face.apply(state->face.face, key.number, buffer_span(&entry->bytes));
    }
}
