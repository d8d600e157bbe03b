/* A small process that puts the terminal back as it was if ilk dies without having done that, as
 * it does of a crash or of SIGKILL. */
#pragma once

#include <sys/types.h>
#include <termios.h>

#include "base/span.h"
#include "os/channel.h"

/* A zeroed one can be released. */
typedef struct Guardian {
    pid_t id;
    Channel lifeline; /* The guardian acts when no process can send on it any more. */
} Guardian;

/* It would write `sequence` to standard output, and give that `modes`. */
MUST_CHECK bool guardian_init(Guardian *guardian, Span sequence, const struct termios *modes,
                              Error *error);

/* Ends it without its acting. */
void guardian_deinit(Guardian *guardian);
