/* The runtime's ReadyToRun log, which says which precompiled images it uses and why it refuses the
 * others.
 *
 * The runtime writes the log if its environment names a file. ilk's log is in a private folder.
 * Linux lets that be removed as soon as both sides have the file open, so the program's own
 * children write nothing. */
#pragma once

#include "base/buffer.h"
#include "target/launch/environment.h"
#include "target/launch/processes.h"

/* The runtime adds a dot and its process's id to the variable's value. */
#define IMAGE_LOG_VARIABLE "DOTNET_ReadyToRunLogFile"
#define IMAGE_LOG_NAME "images"

/* Can be released when zeroed. */
typedef struct ImageLog {
    const char *folder; /* Null unless ilk has requested the log. */
    bool was_sought;
    Stream file;
    Buffer text;
} ImageLog;

void image_log_deinit(ImageLog *log);

/* Sets the variable that turns on the log, unless the user has set it. */
void image_log_request(ImageLog *log, Environment *environment, Arena *arena);

/* Call this once the runtime has loaded a module. */
void image_log_open(ImageLog *log, ProcessId process);

/* On Linux only. It makes only system calls, so the supervisor may call it. */
void image_log_remove(const ImageLog *log, ProcessId process);

/* What the log says of the image with this path; or empty. Valid until the next call. */
Span image_log_verdict(ImageLog *log, const char *path);
