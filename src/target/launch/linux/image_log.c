#include "target/launch/image_log.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "os/linux/descriptors.h"
#include "os/real_path.h"
#include "target/launch/linux/procfs.h"

/* The runtime adds a dot and its process's id to the value. */
#define VARIABLE "DOTNET_ReadyToRunLogFile"
#define OUR_NAME "images"

void image_log_deinit(ImageLog *log)
{
    if (log->folder)
        rmdir(log->folder);
    stream_close(&log->file);
    buffer_deinit(&log->text);
}

void image_log_request(ImageLog *log, Environment *environment, Arena *arena)
{
    if (environment_get(environment, VARIABLE))
        return;
    const char *parent = path_from_root(arena, temporary_folder(getenv("TMPDIR")));
    log->folder = mkdtemp((char *)arena_format(arena, "%s/ilk-XXXXXX", parent));
    if (log->folder)
        environment_change(environment, arena_format(arena, VARIABLE "=%s/" OUR_NAME, log->folder));
}

/* A log path that the user set may be relative to the program's folder, and may not be a regular
 * file. */
void image_log_open(ImageLog *log, ProcessId process)
{
    if (log->was_sought)
        return;
    log->was_sought = true;
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *stem = process_variable(&arena, process, VARIABLE);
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
    snprintf(path, sizeof path, "%s/" OUR_NAME ".%d", log->folder, (int)process);
    unlink(path);
    rmdir(log->folder);
}

/* Each line is `WORDS: "PATH".` */
Span image_log_verdict(ImageLog *log, const char *path)
{
    while (stream_is_open(log->file) && stream_read(log->file, &log->text))
        continue;
    CLEANUP(buffer_deinit) Buffer ending = {0};
    buffer_format(&ending, ": \"%s\".", path);
    for (Span lines = buffer_span(&log->text); lines.size;) {
        Span line = span_split(&lines, '\n');
        if (span_ends_with(line, buffer_span(&ending)))
            return span_make(line.data, line.size - ending.size);
    }
    return (Span){0};
}
