/* Whether a file on disk is still the one that a process has loaded. */
#pragma once

#include "target/launch/processes.h"

/* Whether this very file is mapped at an address; or for zero, anywhere. */
bool process_maps_file(ProcessId id, uint64_t address, const char *path);

/* A file that was created after the runtime started does not count as changed. */
bool file_changed_since_runtime_started(ProcessId id, const char *path);
