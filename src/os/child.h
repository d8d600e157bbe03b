/* Running this program again, as a child that a socket connects to its parent.
 *
 * The child has no terminal, so no signal for the parent's job reaches it. Of the
 * parent's streams it has at most standard error. */
#pragma once

#include <stdint.h>

#include "os/stream.h"

typedef struct ChildProcess {
    int id;          /* Zero once it has been reaped. */
    void *handle;    /* Where the system has one. */
    int exit_code;   /* Set once it is reaped; stays zero if a signal ended it. */
    bool may_linger; /* For the owner's use. */
} ChildProcess;

/* The child is this very executable, even if its file has been replaced. */
MUST_CHECK bool child_start_self(ChildProcess *child, const char *argument, Stream *socket,
                                 Error *error);

/* Waits up to that long for the child to end, and says whether it has. */
bool child_reap(ChildProcess *child, uint32_t milliseconds);

void child_kill(const ChildProcess *child);

/* Whether a signal has stopped it. */
bool child_is_suspended(const ChildProcess *child);

/* For the child: its end of the socket. */
Stream child_take_socket(void);

/* For the child: lets go of standard error, whose reader would otherwise wait for the child. */
void child_release_error_stream(void);
