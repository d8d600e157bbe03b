/* Running another program to its end. It reads nothing, and does not outlive this one. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* The first word is the program's path, and a null follows the last. It starts in `folder`, and all
 * that it writes is appended to `output`. Fails unless it exits with zero, and as soon as a signal
 * that is held (os/held_signals.h) arrives. */
MUST_CHECK bool process_run(const char *const *words, const char *folder, Buffer *output,
                            Error *error);
