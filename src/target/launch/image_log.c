#include "target/launch/image_log.h"

#include "os/file.h"
#include "os/program.h"
#include "os/real_path.h"

void image_log_deinit(ImageLog *log)
{
    stream_close(&log->file);
    if (log->folder)
        folder_remove_all(log->folder);
    buffer_deinit(&log->text);
}

void image_log_request(ImageLog *log, Environment *environment, Arena *arena)
{
    if (environment_get(environment, IMAGE_LOG_VARIABLE))
        return;
    const char *parent = path_from_root(arena, temporary_folder(program_variable("TMPDIR")));
    log->folder = folder_create_unique(arena, parent, "ilk-");
    if (log->folder)
        environment_change(environment, arena_format(arena, IMAGE_LOG_VARIABLE "=%s",
                                                     path_in(arena, log->folder, IMAGE_LOG_NAME)));
}

/* Each line is `WORDS: "PATH".` */
Span image_log_verdict(ImageLog *log, const char *path)
{
    while (stream_is_open(log->file) && stream_read(log->file, &log->text))
        continue;
    CLEANUP(buffer_deinit) Buffer ending = {0};
    buffer_format(&ending, ": \"%s\".", path);
    for (Span lines = buffer_span(&log->text); lines.size;) {
        Span line = span_trim(span_split(&lines, '\n'));
        if (span_ends_with(line, buffer_span(&ending)))
            return span_make(line.data, line.size - ending.size);
    }
    return (Span){0};
}
