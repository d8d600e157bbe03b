#include "target/launch/debugger_pipes.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/file.h"
#include "os/linux/descriptors.h"
#include "target/launch/linux/procfs.h"
#include "target/launch/namespaces.h"

bool pipe_links_init(PipeLinks *links, Arena *arena, ProcessId id, Error *error)
{
    *links = (PipeLinks){0};
    const char *ours = temporary_folder(getenv("TMPDIR"));
    if (!file_same(ours, process_temporary_folder(arena, id)) &&
        !temporary_folder_check(ours, error))
        return false;
    for (Endpoint end = ENDPOINT_PIPE_IN; end <= ENDPOINT_PIPE_OUT; end++) {
        char path[PATH_MAX];
        endpoint_path(path, end, process_key(id), ours);
        if (symlink(process_endpoint(arena, id, end), path) == 0)
            links->paths[end] = arena_string(arena, span_of(path));
    }
    return true;
}

void pipe_links_deinit(PipeLinks *links)
{
    for (size_t i = 0; i < COUNT_OF(links->paths); i++)
        if (links->paths[i])
            unlink(links->paths[i]);
    *links = (PipeLinks){0};
}

Stream debugger_pipe_note(ProcessId id)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    return stream_of(open(process_endpoint(&arena, id, ENDPOINT_PIPE_IN), O_PATH | O_CLOEXEC));
}

void debugger_pipe_await_removal(Stream *noted)
{
    struct stat status;
    for (Deadline deadline = deadline_in(NEW_PIPES_MILLISECONDS);
         stream_is_open(*noted) && fstat(stream_descriptor(*noted), &status) == 0 &&
         status.st_nlink && deadline_remaining(deadline);)
        usleep(PIPES_CHECK_MICROSECONDS);
    stream_close(noted);
}
