/* The two pipes through which a runtime talks to the debugging library. */
#pragma once

#include "target/launch/processes.h"

/* The debugging library seeks a runtime's pipes in one temporary folder, under the process id that
 * we know. Links there lead it to the pipes of a process that has another folder or another id.
 * They are needed only while it connects. A zeroed one can be released. */
typedef struct PipeLinks {
    const char *paths[2]; /* Null where no link was made. */
} PipeLinks;

/* The paths come from `arena`. */
MUST_CHECK bool pipe_links_init(PipeLinks *links, Arena *arena, ProcessId id, Error *error);
void pipe_links_deinit(PipeLinks *links);

/* A runtime replaces its pipes after a detach, and until then the next debugger would try the old
 * ones. The first function notes which pipe it has now. The second waits briefly for that to be
 * removed, and closes the stream: call it once ICorDebug has been terminated. */
Stream debugger_pipe_note(ProcessId id);
void debugger_pipe_await_removal(Stream *noted);
