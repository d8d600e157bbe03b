/* The state that outlasts a worker, and spans several: settings, breakpoints and the like.
 *
 * ilk's own session has the master copy, and each worker's session has another. The state is cut
 * into entries, and each end of a link remembers the entries that the other end has. So only
 * changes are sent, and two workers that change different breakpoints do not undo each other. */
#pragma once

#include "debug/session/session.h"
#include "debug/workers/codec.h"

typedef struct StateCollector StateCollector;

/* A front end's own entries, which it tells apart by number. Both functions may be null. */
typedef struct FaceState {
    /* Calls state_put_face_entry for each. */
    void (*collect)(void *face, StateCollector *collector);

    /* The entry is empty if it is gone, and lasts until it is next applied. */
    void (*apply)(void *face, uint32_t number, Span entry);
    void *face;
} FaceState;

void state_put_face_entry(StateCollector *collector, uint32_t number, Span entry);

/* One end of one link. Fill in the first three fields, and zero the rest. */
typedef struct SharedState {
    Session *session;
    FaceState face;
    bool is_worker; /* Only ilk sends settings, and only a worker sends hit counts. */

    VECTOR(struct StateEntry *) entries;
    Map index; /* Into `entries`. */
} SharedState;

void shared_state_deinit(SharedState *state);

/* Appends what has changed since the last call of either function. */
void shared_state_collect(SharedState *state, Buffer *changes);

/* Applies the other end's changes, as far as they are valid. Any process must be stopped. */
void shared_state_apply(SharedState *state, Span changes);
