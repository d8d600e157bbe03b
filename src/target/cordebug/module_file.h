/* The file of a loaded module, which may since have been replaced, overwritten or deleted.
 *
 * A process keeps a file that is replaced or deleted, since it has mapped it. But if one is
 * overwritten in place, the process's own copy changes under the code that it has compiled. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "target/cordebug/handles.h"

/* The path by which we reach the file that the process has at `path`. The two differ if it has
 * mounts of its own, as in a container. */
const char *clr_process_path(const ClrProcess *process, Arena *arena, const char *path);

/* Whether the file at `path` is the one that the process has mapped at an address; or for zero,
 * anywhere. */
bool clr_process_maps_file(const ClrProcess *process, uint64_t address, const char *path);

/* Whether the file may have been overwritten in place since the process loaded it. Nothing records
 * when that was, so this errs towards yes. */
bool clr_file_may_be_overwritten(const ClrProcess *process, const char *path);

/* Makes an empty buffer the module's file, from the memory of a process that stands still. */
MUST_CHECK bool clr_module_read_file(ClrProcess *process, ClrModule *module, Buffer *file);
