/* What /proc says of a process, and where its runtime keeps its files. */
#pragma once

#include <limits.h>

#include "target/launch/processes.h"

#define SEMAPHORE_FILE_PREFIX "/dev/shm/sem."

/* `folder` is the process's temporary folder. It makes only system calls. */
void endpoint_path(char path[PATH_MAX], Endpoint endpoint, ProcessKey key, const char *folder);

/* The contents of /proc/ID/NAME; empty if they cannot be read. */
Span process_file(Arena *arena, ProcessId id, const char *name);

/* What the kernel adds to the path of a file that has been replaced or deleted. */
#define DELETED_MARK " (deleted)"

/* The path of the first mapped file whose path ends in `tail`, and the address of its start. */
const char *process_mapped_file(Arena *arena, ProcessId id, const char *tail, uint64_t *address);

/* Whether the file with this inode is mapped at an address; or for zero, anywhere. */
bool process_maps_inode(ProcessId id, uint64_t address, uint64_t inode);
