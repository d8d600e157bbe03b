/* A .NET process under the debugger. One thread makes every call on it and on its handles. */
#pragma once

#include "base/error.h"
#include "base/vector.h"
#include "clr/event.h"

/* Runs an assembly with `arguments`, which end with a null. The process is running on return, and
 * its first events precede any managed code. Gives null on a failure. */
ClrProcess *clr_process_launch(const char *assembly, const char *const *arguments, Error *error);

/* Kills the process if it still runs, and waits until the debugging library has seen it go. That
 * fails if the process died in the middle of a request. The library is then stuck for good, and no
 * handle may be used again, nor even destroyed, apart from this one. */
MUST_CHECK bool clr_process_end(ClrProcess *process);

/* Ends it too. */
void clr_process_destroy(ClrProcess *process);

/* The exit is then reported as any other is. */
void clr_process_kill(ClrProcess *process);

/* Also the number of the thread that runs the entry point. */
ClrThreadId clr_process_id(const ClrProcess *process);

/* When one of these descriptors is readable, the function after it answers without waiting. */
int clr_process_event_descriptor(const ClrProcess *process);
ClrEvent clr_process_take_event(ClrProcess *process);
int clr_process_exit_descriptor(const ClrProcess *process);
ClrExit clr_process_take_exit(ClrProcess *process);

/* Stops are counted: the process runs once each event and each pause has had its continue. */
MUST_CHECK bool clr_process_pause(ClrProcess *process, Error *error);
void clr_process_continue(ClrProcess *process);

/* Spares the process a stop at each exception that is thrown and caught outside the modules that
 * were made debuggable. It must stand still. */
void clr_process_ignore_foreign_exceptions(ClrProcess *process);

/* Whether a thread raised further events before the process came to stand still. */
bool clr_process_has_more_events(ClrProcess *process, ClrThreadId thread);

typedef VECTOR(ClrThreadId) ClrThreadIds;
void clr_process_threads(ClrProcess *process, ClrThreadIds *threads);
