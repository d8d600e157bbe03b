#include "target/launch/image_log.h"

#include "os/windows/streams.h"
#include "target/launch/windows/remote.h"

void image_log_open(ImageLog *log, ProcessId process)
{
    if (log->was_sought)
        return;
    log->was_sought = true;
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *stem = process_variable(&arena, process, IMAGE_LOG_VARIABLE);
    if (!stem)
        return;
    const char *path =
        process_resolve_path(&arena, process, arena_format(&arena, "%s.%d", stem, (int)process));
    log->file = stream_of_handles(open_shared(path, GENERIC_READ, OPEN_EXISTING, 0), NULL, false);
}
