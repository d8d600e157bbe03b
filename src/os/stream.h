/* Streams of bytes: pipes, terminals and local sockets. The programs that ilk runs inherit none of
 * the streams that these functions open. */
#pragma once

#include <stdio.h>

#include "base/buffer.h"
#include "base/error.h"
#include "os/terminal.h"
#include "os/wait.h"

/* A zeroed Stream is closed. */
typedef struct Stream {
    intptr_t opaque;
} Stream;

static inline bool stream_is_open(Stream stream)
{
    return stream.opaque != 0;
}

/* For CLEANUP too. It accepts one that is closed. */
void stream_close(Stream *stream);

MUST_CHECK bool stream_open_pipe(Stream *reading, Stream *writing, Error *error);

/* A pipe for another program to read, to which a write fails if it would have to wait. */
MUST_CHECK bool stream_open_feed(Stream *reading, Stream *writing, Error *error);

/* The null device. */
Stream stream_open_null(void);

/* It is ready when there are bytes to read, and at the end of the stream. */
Waitable stream_waitable(Stream stream);

/* Waits for some bytes, and appends them. At the end of the stream it fails with errno zero. */
MUST_CHECK bool stream_read(Stream stream, Buffer *bytes);

/* Waits for that many bytes, and takes no more. */
MUST_CHECK bool stream_read_exactly(Stream stream, void *bytes, size_t size);

/* Writes them all, or fails with errno set. */
MUST_CHECK bool stream_write(Stream stream, Span bytes);

/* The same, for a writer that need not know whether the reader has gone. */
static inline void stream_offer(Stream stream, Span bytes)
{
    bool is_written = stream_write(stream, bytes);
    (void)is_written;
}

/* Shuts down writing, so that the peer sees the end of the stream. This end can still read. */
void stream_end_writing(Stream socket);

/* Empties the file that a stream of the C library leads to, or fails with errno set. A pipe or a
 * device has nothing to lose, so it succeeds for those. */
MUST_CHECK bool stdio_truncate(FILE *file);

/* The standard streams. */

/* The result is borrowed. */
Stream stream_standard(StandardStream standard);

/* Opens the null device for each standard stream that is closed, so that no pipe takes its
 * place. */
void streams_fill_standard(void);

/* Returns a duplicate of a standard stream, and points the standard stream at the null device. */
Stream stream_take_standard(StandardStream standard);

/* Local sockets. */

/* A socket in the temporary folder, or a named pipe on Windows, to which only this user can
 * connect. A zeroed one can be released. */
typedef struct Listener {
    Stream socket;
    char folder[96], path[108];
} Listener;

MUST_CHECK bool listener_init(Listener *listener, Error *error);
void listener_deinit(Listener *listener);

/* It is ready when listener_accept has a connection to give. */
Waitable listener_waitable(const Listener *listener);

/* These give a connection, which is closed after a failure. */
Stream listener_accept(const Listener *listener);
Stream stream_connect(const char *path, Error *error);
