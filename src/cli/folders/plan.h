/* What there is to do in a folder and those below it, in the order of the names. */
#pragma once

#include "os/file.h"

typedef struct FolderRequest {
    const char *input, *output;
    const char *kind; /* Of the files that are taken, in the plural. */
    const char *(*name_result)(Arena *arena, const char *path); /* Null passes the file over. */
} FolderRequest;

typedef struct FolderTask {
    const char *input, *output;
    const char *folder; /* Of the input. The tasks of one folder share the pointer. */
    size_t size;
    const char *refusal; /* If set, why it cannot be done. */
} FolderTask;

/* A zeroed one can be released. */
typedef struct FolderPlan {
    VECTOR(FolderTask) tasks;
    Arena arena;
} FolderPlan;

/* Links to folders are not followed. Nor are the output and the folders of attachments entered. */
void folder_plan_init(FolderPlan *plan, const FolderRequest *request);
void folder_plan_deinit(FolderPlan *plan);
