/* The two pipes through which a runtime talks to the debugging library. */
#pragma once

#include "target/launch/processes.h"

/* The debugging library looks for a runtime's pipes in ilk's temporary folder, under the process id
 * that ilk sees. Links there lead it to the pipes of a process that has another folder or another
 * id. They are needed only while the library connects. Can be released when zeroed. */
typedef struct PipeLinks {
    const char *paths[2]; /* Null where no link was made. */
} PipeLinks;

/* The paths come from `arena`. */
MUST_CHECK bool pipe_links_init(PipeLinks *links, Arena *arena, ProcessId id, Error *error);
void pipe_links_deinit(PipeLinks *links);

/* A runtime replaces its pipes after a detach, and until then the next debugger would try the old
 * ones. debugger_pipe_note opens the current pipe. debugger_pipe_await_removal waits briefly for
 * that pipe to be removed, and closes the stream: call it once ICorDebug has been terminated. */
Stream debugger_pipe_note(ProcessId id);
void debugger_pipe_await_removal(Stream *noted);
