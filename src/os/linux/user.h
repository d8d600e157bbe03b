/* The user as whom this process runs. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* Makes this process run as another process's user, with that process's groups and no capability
 * that it lacks. There is no way back. Does nothing if the user is ours already. Threads that exist
 * already keep no capability at all. */
MUST_CHECK bool process_take_user(uint32_t id, Error *error);

/* Whether a process runs as our user but lacks some of our capabilities, as root does in a
 * container. Taking its user then gives up nothing. */
bool process_is_confined(uint32_t id);
