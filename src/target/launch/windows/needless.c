/* What ilk must do for a runtime on Linux, and need not on Windows. */
#include "os/file.h"
#include "target/launch/debugger_pipes.h"
#include "target/launch/namespaces.h"
#include "target/launch/readiness.h"
#include "target/launch/stray_reads.h"

/* The debugging library reaches the runtime through the system's debugging calls, with no pipes. */

bool pipe_links_init(PipeLinks *links, Arena *arena, ProcessId id, Error *error)
{
    (void)arena, (void)id, (void)error;
    *links = (PipeLinks){0};
    return true;
}

void pipe_links_deinit(PipeLinks *links)
{
    (void)links;
}

Stream debugger_pipe_note(ProcessId id)
{
    (void)id;
    return (Stream){0};
}

void debugger_pipe_await_removal(Stream *noted)
{
    (void)noted;
}

/* The system admits only one debugger. */
bool process_claim(ProcessId id, Stream *claim, Error *error)
{
    (void)id, (void)error;
    *claim = (Stream){0};
    return true;
}

bool temporary_folder_check(const char *folder, Error *error)
{
    (void)folder, (void)error;
    return true;
}

const char *process_temporary_folder(Arena *arena, ProcessId id)
{
    (void)arena, (void)id;
    return temporary_folder(NULL);
}

/* Every process has the same files and the same numbers for threads. */

const char *process_path(Arena *arena, ProcessId id, const char *path)
{
    (void)arena, (void)id;
    return path;
}

ProcessId process_outer_thread(ProcessId id, ProcessId inner_id)
{
    (void)id;
    return inner_id;
}

bool process_can_read(ProcessId id, const char *path)
{
    (void)id;
    return file_exists(path);
}

const char *process_lend_file(Arena *arena, ProcessId id, const char *stem, Span bytes,
                              Error *error)
{
    (void)arena, (void)id, (void)bytes;
    error_format(error, "%s has been removed since ilk started", stem);
    return NULL;
}

/* No signal suspends a process, and the runtime interrupts its own threads. */

void process_resume(ProcessId id)
{
    (void)id;
}

void thread_nudge(ProcessId process, ProcessId thread)
{
    (void)process, (void)thread;
}

void process_nudge_busy_threads(ProcessId process)
{
    (void)process;
}

/* The debugging library catches its own faults. */
void forgive_stray_reads(void)
{
}
