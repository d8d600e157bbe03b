/* Meets each .NET process that a command starts, before that process's runtime is up.
 *
 * DOTNET_DiagnosticPorts, which descendants inherit, makes every runtime connect to us and wait.
 * That is earlier than it looks for a debugger, so there is time to prepare for it. */
#pragma once

#include <sys/types.h>

#include "os/stream.h"
#include "target/launch/environment.h"

typedef struct Follower Follower;

/* Has the runtimes below a command call this listener. The variables come from `arena`. */
void follower_announce(const Listener *listener, Environment *environment, Arena *arena);

/* Takes over the listener's socket, but leaves its file. Gives null on a failure. */
Follower *follower_create(int socket, Error *error);

/* Accepts null. */
void follower_destroy(Follower *follower);

/* When this is readable, follower_take does not wait. */
int follower_descriptor(const Follower *follower);

/* The id of a process that has just arrived, or zero. It waits for follower_release. */
pid_t follower_take(Follower *follower);
void follower_release(Follower *follower, pid_t process);

typedef enum ProcessRole {
    ROLE_USER_CODE,
    ROLE_BUILD_TOOL,   /* The SDK, or a tool from a package. */
    ROLE_BUILD_SERVER, /* The compiler's server, which is meant to outlive the build. */
} ProcessRole;

ProcessRole process_role(pid_t process, bool is_the_command);
