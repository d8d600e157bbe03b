/* Working through a folder on all cores. Each file's messages come whole, in the plan's order. */
#pragma once

#include "cli/folders/plan.h"

/* Where one task leaves what it has to say. */
typedef struct FolderResult {
    size_t worker; /* As in os/workers.h. */
    Buffer lines;
    Notices notices; /* These go to `lines`, with the input's name. */
    Error error;
} FolderResult;

typedef bool FolderStep(void *context, const FolderTask *task, FolderResult *result);

/* For a path that the user gave. */
bool names_a_folder(const char *path);

/* Goes on after a task has failed, and returns the exit status. */
int folder_run(const FolderRequest *request, FolderStep *step, void *context);
