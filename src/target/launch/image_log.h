/* The runtime's own record of which precompiled images it uses, and why it refuses the others.
 *
 * It writes one if its environment names a file. Ours is in a private folder, which goes as soon as
 * both sides have the file open; so the program's own children write nothing. */
#pragma once

#include "base/buffer.h"
#include "target/launch/environment.h"
#include "target/launch/processes.h"

/* A zeroed one can be released. */
typedef struct ImageLog {
    const char *folder; /* Null unless it is ours. */
    bool was_sought;
    Stream file;
    Buffer text;
} ImageLog;

void image_log_deinit(ImageLog *log);

/* Asks for one in the environment, unless the user has. */
void image_log_request(ImageLog *log, Environment *environment, Arena *arena);

/* Once the runtime has loaded a module. */
void image_log_open(ImageLog *log, ProcessId process);

/* It makes only system calls, so the supervisor may call it. */
void image_log_remove(const ImageLog *log, ProcessId process);

/* The runtime's words on the image with this path, until the next call; or none. */
Span image_log_verdict(ImageLog *log, const char *path);
