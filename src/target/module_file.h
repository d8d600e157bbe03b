/* The file of a loaded module, which may since have been replaced, overwritten or deleted.
 *
 * A process keeps a file that is replaced or deleted, since it has mapped it. But if one is
 * overwritten in place, the process's own copy changes under the code that it has compiled. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "target/handles.h"

/* The path by which we reach the file that the process has at `path`. The two differ if it has
 * mounts of its own, as in a container. */
const char *target_reachable_path(const Target *target, Arena *arena, const char *path);

/* Whether the file at `path` is the one that the process has mapped at an address; or for zero,
 * anywhere. */
bool target_maps_file(const Target *target, uint64_t address, const char *path);

/* Whether the file may have been overwritten in place since the process loaded it. Nothing records
 * when that was, so this errs towards yes. */
bool target_file_may_be_overwritten(const Target *target, const char *path);

/* Rebuilds the module's file in an empty buffer, from the memory of a stopped process. */
MUST_CHECK bool target_module_read_file(Target *target, TargetModule *module, Buffer *file);
