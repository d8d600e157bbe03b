/* Bytes on descriptors: pipes, terminals and local sockets. Each descriptor that these functions
 * make is closed when another program is run. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum {
    STANDARD_STREAM_COUNT = 3
};

/* For CLEANUP too. It leaves -1, and accepts that and a zeroed field. */
void stream_close(int *descriptor);

/* Waits for some bytes, and appends them. At the end of the stream it fails with errno zero. */
MUST_CHECK bool stream_read(int descriptor, Buffer *bytes);

/* Writes them all, or fails with errno set. */
MUST_CHECK bool stream_write(int descriptor, Span bytes);

/* Gives the other end of a socket the end of the stream. This end can still read. */
void stream_end_writing(int socket);

/* Opens /dev/null for each standard stream that is closed, or else a pipe would take its place. */
void streams_fill_standard(void);

/* Gives a descriptor for what a standard stream leads to, and points the stream at /dev/null. */
int stream_take_standard(int standard);

/* A socket in the temporary folder, to which only this user can connect. A zeroed one can be
 * released. */
typedef struct Listener {
    int socket;
    char folder[96], path[108];
} Listener;

MUST_CHECK bool listener_init(Listener *listener, Error *error);
void listener_deinit(Listener *listener);

/* These give a connection, or -1. */
int listener_accept(const Listener *listener);
int stream_connect(const char *path, Error *error);

/* Hand a process's three standard streams to another, over a connection. */
MUST_CHECK bool streams_send_standard(int connection);
MUST_CHECK bool streams_receive(int connection, int streams[STANDARD_STREAM_COUNT]);
