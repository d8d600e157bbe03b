/* Meets each .NET process that a command starts, before that process's runtime is up.
 *
 * DOTNET_DiagnosticPorts, which descendants inherit, makes every runtime connect to us and wait.
 * That is earlier than it looks for a debugger, so there is time to prepare for it. */
#pragma once

#include <sys/types.h>

#include "base/stream.h"
#include "clr/environment.h"

typedef struct Follower Follower;

/* Adds what it needs to the command's environment, from `arena`. Gives null on a failure. */
Follower *follower_create(Environment *environment, Arena *arena, Error *error);

/* Accepts null. */
void follower_destroy(Follower *follower);

const Listener *follower_listener(const Follower *follower);

/* When this is readable, follower_take does not wait. */
int follower_descriptor(const Follower *follower);

/* The id of a process that has just arrived, or zero. It waits for follower_release. */
pid_t follower_take(Follower *follower);
void follower_release(Follower *follower);

/* Whether a process runs something other than the SDK and the tools of a build. */
bool process_runs_user_code(pid_t process, bool is_the_command);
