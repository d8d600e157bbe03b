/* Carries small messages of one size between threads, in order. It is a pipe, so a receiver can
 * wait for several at once, and a signal handler may send. */
#pragma once

#include <semaphore.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct Channel {
    int receiver, sender; /* Descriptors. Both are zero in a channel that is not open. */
} Channel;

MUST_CHECK bool channel_init(Channel *channel, Error *error);
void channel_deinit(Channel *channel);

void channel_send(const Channel *channel, const void *message, size_t size);

/* No more can be sent, so a receiver no longer waits. */
void channel_close_sender(Channel *channel);

/* Waits for the next message. */
MUST_CHECK bool channel_receive(const Channel *channel, void *message, size_t size);

enum {
    WAIT_FOREVER = -1,
    NO_DESCRIPTOR = -1,
    MOST_WAITED_DESCRIPTORS = 80,
};

/* The index of the first descriptor that has something to read, or `count` if the time runs out.
 * NO_DESCRIPTOR never has. */
size_t wait_readable(const int *descriptors, size_t count, int milliseconds);

static inline bool is_readable(int descriptor)
{
    return wait_readable(&descriptor, 1, 0) == 0;
}

/* The same, for descriptors that several parts contribute. A zeroed list is empty and ready. */
typedef struct WaitList {
    int descriptors[MOST_WAITED_DESCRIPTORS];
    size_t count;
} WaitList;

/* A descriptor that is closed, or a zeroed field, takes its place in the list and is never ready.
 */
void wait_list_add(WaitList *list, int descriptor);

static inline size_t wait_list_wait(const WaitList *list, int milliseconds)
{
    return wait_readable(list->descriptors, list->count, milliseconds);
}

/* A moment to come, on a clock that nobody can set. */
typedef struct Deadline {
    int64_t milliseconds;
} Deadline;

Deadline deadline_in(uint32_t milliseconds);

/* In milliseconds; zero once it has passed. */
int deadline_remaining(Deadline deadline);

/* Says whether it was posted in time. */
bool semaphore_await(sem_t *semaphore, uint32_t milliseconds);
