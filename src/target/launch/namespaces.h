/* Reaching a process that has namespaces of its own, as under systemd or in a container. It may see
 * other files, number its threads differently, and have a network of its own. For any other
 * process, these functions change nothing. */
#pragma once

#include "target/launch/processes.h"

/* The path by which we reach the file that a process has at `path`. */
const char *process_path(Arena *arena, ProcessId id, const char *path);

/* Our number for the thread that the process knows as `inner_id`; zero if there is none. */
ProcessId process_outer_thread(ProcessId id, ProcessId inner_id);

/* What stream_connect takes to reach the diagnostics socket of its runtime. */
const char *process_diagnostics_socket(Arena *arena, ProcessId id);

/* Whether a process of our user can read our file at `path`, by that same path. */
bool process_can_read(ProcessId id, const char *path);

/* Writes a new file in the process's temporary folder. Returns the path that the process sees; or
 * null. */
const char *process_lend_file(Arena *arena, ProcessId id, const char *stem, Span bytes,
                              Error *error);
