/* Running another program to its end. It reads nothing, and does not outlive this one. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Asked a few times a second while the program runs. A zeroed one never cancels. */
typedef struct Cancellation {
    bool (*is_asked)(const void *context);
    const void *context;
} Cancellation;

static inline bool cancellation_is_asked(Cancellation cancellation)
{
    return cancellation.is_asked && cancellation.is_asked(cancellation.context);
}

/* The first word is the program's path, and a null follows the last. It starts in `folder`, and all
 * that it writes is appended to `output`. Fails unless it exits with zero, and as soon as a signal
 * that is held (os/held_signals.h) arrives or it is cancelled. */
MUST_CHECK bool process_run(const char *const *words, const char *folder, Cancellation cancellation,
                            Buffer *output, Error *error);
