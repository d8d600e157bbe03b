/* A worker: the process in which one debugged process's session lives.
 *
 * The runtime's debugging library can crash, or wait for ever, and only one version of it fits into
 * a process. A program whose debugger dies stays frozen. So ilk never loads that library itself,
 * but runs itself again for each process (see debugger.h). A worker is in a session of its own, so
 * that what ends ilk does not end it, and it stays until it has been able to detach.
 *
 * A face has a part in each process. The part here gets requests, and words what happens. */
#pragma once

#include "debug/workers/shared_state.h"
#include "debug/workers/worker_main.h"

typedef struct Worker Worker;

/* All of these are called on the worker's control thread, or before that starts. */
struct WorkerFace {
    const char *name;

    /* Gives the face's own state. `options` is from DebuggerFace.describe, and lasts. */
    void *(*create)(Worker *worker, Span options, SessionListener *listener, FaceState *state);
    void (*destroy)(void *face);

    /* Optional. Answers debugger_ask. */
    bool (*answer)(void *face, Span request, Buffer *reply, Error *error);

    /* Optional. It is called while the program is stopped, and may set it running again. */
    void (*take_stop)(void *face);
};

/* It may not be used until `create` has returned. */
Session *worker_session(Worker *worker);

/* Sends a message to DebuggerFace.take_news, and returns once that has handled it. So the message
 * is shown before anything that the program writes next. */
void worker_tell(Worker *worker, Span news);
