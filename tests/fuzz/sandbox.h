/* While a target runs, ilk can read only the fixtures and a scratch folder, whatever its input
 * names. To write anywhere but in that folder is a finding. Under ASan, so is a read beyond the end
 * of a mapped file. No process can be started or signalled, and so none attached to, and no socket
 * can be opened. The linker leads the calls here (fuzz.cmake). */
#pragma once

#include "base/arena.h"

/* The scratch folder goes at exit. After a finding it stays, with the files that ilk was given. */
void sandbox_init(const char *fixtures);

/* Around each run. Leaving empties the scratch folder and the arena. */
void sandbox_enter(void);
void sandbox_leave(void);

Arena *sandbox_arena(void);

/* These give a path in the scratch folder, which lasts for the run. */
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, Span bytes);
