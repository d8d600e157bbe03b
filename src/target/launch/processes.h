/* Asking about other processes, and signalling them. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"
#include "os/stream.h"

/* The system numbers threads in the same way. */
typedef int32_t ProcessId;

/* The runtime tells apart processes with one id by when they started. */
typedef struct ProcessKey {
    ProcessId id;
    unsigned long long start_time; /* Zero if there is no such process. */
} ProcessKey;

/* These two make only system calls, so the supervisor may call them. A
 * process that only waits to be reaped is not alive. */
ProcessKey process_key(ProcessId id);
bool process_is_alive(ProcessKey process);

/* Zero if there is none. */
ProcessId process_parent(ProcessId id);

/* process_terminate asks the process to end, and process_kill ends it. Windows has no way to ask,
 * so there both end it. They do nothing if it has ended, even if another process has its id by now.
 */
void process_terminate(ProcessKey process);
void process_kill(ProcessKey process);

/* Fails with errno set. */
MUST_CHECK bool process_send_signal(ProcessId id, int number);

/* Lets it go on, if a signal has suspended it. */
void process_resume(ProcessId id);

/* A stream without bytes, which ends when the process does. Before Linux 5.3, the result
 * is closed. */
Stream process_open_end(ProcessId id);

/* Waits up to that long, and says whether the process has ended. */
bool process_await_end(ProcessKey process, uint32_t milliseconds);

/* Whether a debugged process ends as soon as the process that holds its debugging library does. */
extern const bool process_dies_with_debugger;

/* The folder that a value of TMPDIR stands for, which may be null. Windows ignores that. */
const char *temporary_folder(const char *setting);

/* Fails, naming the folder, unless a runtime can make its pipes there. */
MUST_CHECK bool temporary_folder_check(const char *folder, Error *error);

/* A process's temporary folder, by the path at which ilk reaches it. */
const char *process_temporary_folder(Arena *arena, ProcessId id);

/* A path that opens the executable which the process runs, even if that has been replaced. */
const char *process_executable_link(Arena *arena, ProcessId id);

/* The assembly that `dotnet` was given, or else the executable. It is empty for a command of the
 * SDK, and if there is no such process. */
const char *process_program(Arena *arena, ProcessId id);

/* The process's arguments, separated by spaces. Empty if the process has died. */
const char *process_command_line(Arena *arena, ProcessId id);

/* The process's arguments from its own name on, each followed by a zero. */
Span process_arguments(Arena *arena, ProcessId id);

/* These give null where there is none. */
const char *process_executable(Arena *arena, ProcessId id);
const char *process_variable(Arena *arena, ProcessId id, const char *name);

typedef VECTOR(ProcessId) ProcessIds;
void process_list_all(ProcessIds *processes);
void process_list_threads(ProcessId id, ProcessIds *threads);

/* The thread that the process started with, by the runtime's number for it. */
ProcessId process_main_thread(ProcessId id);

/* Whether the thread is waiting for something other than a processor. */
bool thread_is_asleep(ProcessId id, ProcessId thread);

/* Interrupts a thread as the runtime itself would. .NET 9 crashes if the thread is not a managed
 * one. On Windows the runtime needs no such help. */
void thread_nudge(ProcessId process, ProcessId thread);
void process_nudge_busy_threads(ProcessId process);
