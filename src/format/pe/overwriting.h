/* Checks that an output may overwrite an existing file. Both pass if there is no file at the
 * path. */
#pragma once

#include "base/error.h"

/* Fails for native code: a single-file app, an apphost, or any other program or library. */
MUST_CHECK bool check_assembly_may_replace(const char *path, Error *error);

/* Fails for native code, and also for an assembly or a PDB. */
MUST_CHECK bool check_text_may_replace(const char *path, Error *error);
