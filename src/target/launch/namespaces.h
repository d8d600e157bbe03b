/* Reaching a process that has namespaces of its own, as under systemd or in a container. It may see
 * other files, number its threads differently, and have a network of its own. For any other
 * process, these functions change nothing. */
#pragma once

#include "target/launch/processes.h"

/* The path by which we reach the file that a process has at `path`. */
const char *process_path(Arena *arena, ProcessId id, const char *path);

/* Whether the process has a different root folder from ilk's, as in a container. */
bool process_has_own_root(ProcessId id);

/* Whether the process has its own network namespace, so that its abstract sockets are
 * unreachable. */
bool process_has_own_network(ProcessId id);

/* The process's id in its own PID namespace, which is also the runtime's id for the main thread. */
ProcessId process_inner_id(ProcessId id);

/* Our number for the thread that the process knows as `inner_id`; zero if there is none. */
ProcessId process_outer_thread(ProcessId id, ProcessId inner_id);

/* The path by which we reach a pipe or the diagnostics socket of its runtime. */
const char *process_endpoint(Arena *arena, ProcessId id, Endpoint endpoint);

/* The process's temporary folder, by the path that the process itself uses. */
const char *process_inner_temporary_folder(Arena *arena, ProcessId id);

/* Whether a process of our user can read our file at `path`, by that same path. */
bool process_can_read(ProcessId id, const char *path);

/* Writes a new file in the process's temporary folder. Returns the path that the process sees; or
 * null. */
const char *process_lend_file(Arena *arena, ProcessId id, const char *stem, Span bytes,
                              Error *error);
