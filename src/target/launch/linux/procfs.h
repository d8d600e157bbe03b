/* What /proc says of a process, and where its runtime keeps its files. */
#pragma once

#include <limits.h>

#include "target/launch/processes.h"

#ifdef __GLIBC__
#define SEMAPHORE_FILE_PREFIX "/dev/shm/sem."
#else
#define SEMAPHORE_FILE_PREFIX "/dev/shm/"
#endif

/* A runtime makes its pipes anew after each debugger. This is how long that may take. */
enum {
    NEW_PIPES_MILLISECONDS = 1000,
    PIPES_CHECK_MICROSECONDS = 5000,
};

typedef enum Endpoint {
    ENDPOINT_PIPE_IN,
    ENDPOINT_PIPE_OUT,
    ENDPOINT_DIAGNOSTICS,
    ENDPOINT_STARTED, /* The C library keeps a named semaphore in a file. */
    ENDPOINT_PROCEED,
    ENDPOINT_COUNT,
} Endpoint;

/* The path by which we reach a pipe or the diagnostics socket of a process's runtime. */
const char *process_endpoint(Arena *arena, ProcessId id, Endpoint endpoint);

/* The kernel's letter: R for running, S for asleep. Zero if there is no such thread. */
char thread_state(ProcessId id, ProcessId thread);

/* `folder` is the process's temporary folder. It makes only system calls. */
void endpoint_path(char path[PATH_MAX], Endpoint endpoint, ProcessKey key, const char *folder);

/* Whether the process has a different root folder from ilk's, as in a container. */
bool process_has_own_root(ProcessId id);

/* Whether the process has its own network namespace, so that its abstract sockets are
 * unreachable. */
bool process_has_own_network(ProcessId id);

/* The process's id in its own PID namespace. */
ProcessId process_inner_id(ProcessId id);

/* The process's temporary folder, by the path that the process itself uses. */
const char *process_inner_temporary_folder(Arena *arena, ProcessId id);

/* The contents of /proc/ID/NAME; empty if they cannot be read. */
Span process_file(Arena *arena, ProcessId id, const char *name);

/* What the kernel adds to the path of a file that has been replaced or deleted. */
#define DELETED_MARK " (deleted)"

/* The path of the first mapped file whose path ends in `tail`, and the address of its start. */
const char *process_mapped_file(Arena *arena, ProcessId id, const char *tail, uint64_t *address);

/* Whether the file with this inode is mapped at an address; or for zero, anywhere. */
bool process_maps_inode(ProcessId id, uint64_t address, uint64_t inode);
