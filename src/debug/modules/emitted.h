/* A module that the program emits has metadata and method bodies, but no image. This makes one, so
 * that the module is read, shown and saved as any other is. */
#pragma once

#include "debug/modules/module.h"

/* Writes what has been emitted so far to an empty buffer. Rows keep their numbers. */
MUST_CHECK bool emitted_module_image(DebugModule *module, Target *target, Buffer *image,
                                     Error *error);
