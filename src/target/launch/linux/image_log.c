#include "target/launch/image_log.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/path.h"
#include "os/linux/descriptors.h"
#include "target/launch/linux/procfs.h"

/* A log path that the user set may be relative to the program's folder, and may not be a regular
 * file. */
void image_log_open(ImageLog *log, ProcessId process)
{
    if (log->was_sought)
        return;
    log->was_sought = true;
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *stem = process_variable(&arena, process, IMAGE_LOG_VARIABLE);
    if (stem)
        log->file =
            stream_of(open(path_beside(&arena, arena_format(&arena, "/proc/%d/cwd/", (int)process),
                                       span_of(arena_format(&arena, "%s.%d", stem, (int)process))),
                           O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    image_log_remove(log, process);
}

void image_log_remove(const ImageLog *log, ProcessId process)
{
    if (!log->folder)
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" IMAGE_LOG_NAME ".%d", log->folder, (int)process);
    unlink(path);
    rmdir(log->folder);
}
