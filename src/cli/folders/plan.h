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

/* Can be released when zeroed. */
typedef struct FolderPlan {
    VECTOR(FolderTask) tasks;
    Arena arena;
} FolderPlan;

/* Does not follow links to folders, and does not enter the output folder or folders of
 * attachments. */
void folder_plan_init(FolderPlan *plan, const FolderRequest *request);
void folder_plan_deinit(FolderPlan *plan);
