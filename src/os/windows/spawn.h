/* For the Windows folders: creating a process, and having it end with this one. */
#pragma once

#include "os/windows/win32.h"

typedef struct SpawnRequest {
    const char *path;
    const char *const *words;              /* From the program's name up to a null. */
    const char *const *environment;        /* Up to a null; or null for our own. */
    const char *folder;                    /* Null for the current one. */
    HANDLE streams[STANDARD_STREAM_COUNT]; /* It inherits no other handle. Any may be null. */
    DWORD flags;                           /* CreateProcessW's. */
} SpawnRequest;

MUST_CHECK bool spawn(const SpawnRequest *request, PROCESS_INFORMATION *process, Error *error);

/* A job that kills the process when its handle is closed, as it is however ilk ends; or null. */
HANDLE leash_create(HANDLE process, bool with_descendants);

/* Closes the handle, and lets the process live. */
void leash_let_go(HANDLE *leash);
