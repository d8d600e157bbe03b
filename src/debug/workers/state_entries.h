/* A session's part of the shared state, as entries. For shared_state.c alone. */
#pragma once

#include "debug/workers/shared_state.h"

typedef enum EntryKind {
    ENTRY_OF_SETTINGS,
    ENTRY_OF_NUMBERING,  /* The last number that a breakpoint got. */
    ENTRY_OF_BREAKPOINT, /* As the user has set it. */
    ENTRY_OF_HITS,       /* A breakpoint's hits in one process. */
    ENTRY_OF_DECOMPILED,
    ENTRY_OF_DEOPTIMIZATION,
    ENTRY_OF_FACE,
} EntryKind;

typedef struct EntryKey {
    EntryKind kind;
    uint32_t number;
} EntryKey;

/* Called for every entry that there is. */
void state_put_entry(StateCollector *collector, EntryKey key, Span bytes);

void session_collect_entries(Session *session, bool is_worker, StateCollector *collector);

/* `entry` is empty if it was removed. The session's settings borrow from their entry. */
void session_apply_entry(Session *session, EntryKey key, Span entry);
