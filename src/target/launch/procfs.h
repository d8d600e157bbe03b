/* What /proc says of a process, and the files by which its runtime is reached. */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

/* The runtime tells apart processes with one id by when they started. */
typedef struct ProcessKey {
    pid_t id;
    unsigned long long start_time; /* Zero if there is no such process. */
} ProcessKey;

/* These two make only system calls, as does endpoint_path, so the supervisor may call them. A
 * process that only waits to be reaped is not alive. */
ProcessKey process_key(pid_t id);
bool process_is_alive(ProcessKey process);

/* Zero if there is none. */
pid_t process_parent(pid_t id);

/* Does nothing if the process has ended, even if another has its id by now. */
void process_signal(ProcessKey process, int number);

/* A descriptor that is readable once the process has ended; or -1 before Linux 5.3. */
int process_open_end(pid_t id);

/* Waits up to that long, and says whether the process has ended. */
bool process_await_end(ProcessKey process, uint32_t milliseconds);

typedef enum Endpoint {
    ENDPOINT_PIPE_IN,
    ENDPOINT_PIPE_OUT,
    ENDPOINT_DIAGNOSTICS,
    ENDPOINT_STARTED, /* The C library keeps a named semaphore in a file. */
    ENDPOINT_PROCEED,
    ENDPOINT_COUNT,
} Endpoint;

#define SEMAPHORE_FILE_PREFIX "/dev/shm/sem."

/* `folder` is the process's temporary folder. */
void endpoint_path(char path[PATH_MAX], Endpoint endpoint, ProcessKey key, const char *folder);

/* The folder that a value of TMPDIR stands for, which may be null. */
const char *temporary_folder(const char *setting);

/* Fails, naming the folder, unless a runtime can make its pipes there. */
MUST_CHECK bool temporary_folder_check(const char *folder, Error *error);

/* That of a process, as we can reach it. */
const char *process_temporary_folder(Arena *arena, pid_t id);

/* The contents of /proc/ID/NAME; empty if they cannot be read. */
Span process_file(Arena *arena, pid_t id, const char *name);

/* What the kernel adds to the path of a file that has been replaced or deleted. */
#define DELETED_MARK " (deleted)"

/* A path that opens the executable which the process runs, even then. */
const char *process_executable_link(Arena *arena, pid_t id);

/* The assembly that `dotnet` was given, or else the executable. It is empty for a command of the
 * SDK, and if there is no such process. */
const char *process_program(Arena *arena, pid_t id);

/* These give null where there is none. */
const char *process_executable(Arena *arena, pid_t id);
const char *process_variable(Arena *arena, pid_t id, const char *name);

/* The path of the first mapped file whose path ends in `tail`, and the address of its start. */
const char *process_mapped_file(Arena *arena, pid_t id, const char *tail, uint64_t *address);

/* Whether the file with this inode is mapped at an address; or for zero, anywhere. */
bool process_maps_inode(pid_t id, uint64_t address, uint64_t inode);

typedef VECTOR(pid_t) ProcessIds;
void process_list_all(ProcessIds *processes);
void process_list_threads(pid_t id, ProcessIds *threads);

/* The kernel's letter: R for running, S for asleep. Zero if there is no such thread. */
char thread_state(pid_t id, pid_t thread);
