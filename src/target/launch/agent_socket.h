/* Reaching the agent (src/agent/) in a debugged process. */
#pragma once

#include "target/launch/processes.h"

/* The name of the agent's socket, as the process knows it. */
const char *agent_socket_name(Arena *arena, ProcessId id);

/* The result is closed unless an agent in that very process listens under the name. */
Stream agent_socket_connect(Arena *arena, ProcessId id, const char *inner_name);
