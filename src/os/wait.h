/* Waiting for the first of several things: a message, bytes on a stream, the end of a process.
 *
 * The debugger waits in loops that nest, as when an evaluation runs the program within a request.
 * libuv's loop is not re-entrant, so it cannot serve here. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Something that becomes ready, and stays so until what it holds has been taken. It is borrowed
 * from a stream, a channel or the like. A zeroed one is never ready. */
typedef struct Waitable {
    intptr_t opaque;
} Waitable;

#define NEVER_READY ((Waitable){0})

enum {
    WAIT_FOREVER = -1,
    MOST_WAITABLES = 64, /* Windows waits for no more at once. */
};

/* The index of the first one that is ready, so their order is that of precedence; or `count` if the
 * time runs out. */
size_t wait_for_any(const Waitable *waitables, size_t count, int milliseconds);

/* Says whether it became ready in time. */
static inline bool wait_for(Waitable waitable, int milliseconds)
{
    return wait_for_any(&waitable, 1, milliseconds) == 0;
}

static inline bool is_ready(Waitable waitable)
{
    return wait_for(waitable, 0);
}

/* What several parts of the program wait for together. A zeroed list is empty. */
typedef struct WaitList {
    Waitable items[MOST_WAITABLES];
    size_t count;
} WaitList;

void wait_list_add(WaitList *list, Waitable waitable);

static inline size_t wait_list_wait(const WaitList *list, int milliseconds)
{
    return wait_for_any(list->items, list->count, milliseconds);
}

/* A moment to come, on a clock that nobody can set. */
typedef struct Deadline {
    int64_t milliseconds;
} Deadline;

Deadline deadline_in(uint32_t milliseconds);

/* In milliseconds; zero once it has passed. */
int deadline_remaining(Deadline deadline);
