/* Carries small messages of one size between threads, in order. A receiver can wait for several
 * channels at once, and a signal handler may send. */
#pragma once

#include "os/stream.h"

/* Can be released when zeroed. */
typedef struct Channel {
    Stream receiver, sender; /* The ends of a pipe. */
} Channel;

MUST_CHECK bool channel_init(Channel *channel, Error *error);
void channel_deinit(Channel *channel);

void channel_send(const Channel *channel, const void *message, size_t size);

/* No more can be sent, so a receiver no longer waits. */
void channel_close_sender(Channel *channel);

/* Waits for the next message. */
MUST_CHECK bool channel_receive(const Channel *channel, void *message, size_t size);

/* It is ready when channel_receive would not wait. */
Waitable channel_waitable(const Channel *channel);
