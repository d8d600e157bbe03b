/* Which files of a folder `dis` and `asm` take, and what they name the results.
 *
 * A text's name holds its assembly's extension unless that is ".dll", since nothing in an image
 * says what its file was called. So no two assemblies give one text, and each gets its own name
 * back. */
#pragma once

#include "base/arena.h"

/* Each gives a name without a folder, or null for a file that is passed over. */
const char *name_of_text(Arena *arena, const char *assembly);
const char *name_of_assembly(Arena *arena, const char *text);

/* As name_of_text, for the commands that also look into single-file apps. */
const char *name_if_it_holds_il(Arena *arena, const char *path);
