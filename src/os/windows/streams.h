/* On Windows, a Stream and a Waitable each point to a StreamState. */
#pragma once

#include "os/stream.h"
#include "os/windows/win32.h"

#define PIPE_PREFIX "\\\\.\\pipe\\"

typedef struct StreamState {
    HANDLE reading, writing; /* They may be one handle, and either may be null. */

    /* Such a pipe is ready when it has bytes or has lost its peer. Any other stream is ready when
     * `reading` is signalled, as that of a console, an event or a process can be. */
    bool is_overlapped_pipe;

    /* A read of no bytes, whose event tells when to look at the pipe again. */
    OVERLAPPED probe;
    bool is_probing;
} StreamState;

static inline StreamState *stream_state(Stream stream)
{
    return (StreamState *)stream.opaque; // NOLINT(*-int-to-ptr)
}

/* Takes over the handles. The result is closed if neither of them is open. */
Stream stream_of_handles(HANDLE reading, HANDLE writing, bool is_overlapped_pipe);

/* The handle to give a new process as one of its standard streams. */
HANDLE stream_handle(Stream stream);

/* Connects two handles. The reading one is overlapped, and the writing one if that is asked for. */
MUST_CHECK bool pipe_create(HANDLE *reading, HANDLE *writing, bool writes_overlapped, Error *error);

/* As listener_init, but shares the name of another process's Listener. */
MUST_CHECK bool listener_init_beside(Listener *listener, const char *path, Error *error);
