#include <errno.h>

#include "base/memory.h"
#include "os/system.h"

/* Running out of memory ends the process, or callers would take an existing file to be missing. */
bool uv_succeeded(int result)
{
    if (result == UV_ENOMEM)
        memory_exhausted();
    if (result < 0)
        errno = system_errno_of(result);
    return result >= 0;
}

bool file_status(const char *path, uv_stat_t *status)
{
    if (system_names_device(path)) {
        *status = (uv_stat_t){.st_mode = S_IFCHR};
        return true;
    }
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    if (!uv_succeeded(uv_fs_stat(NULL, &request, system_path(&arena, path), NULL)))
        return false;
    *status = request.statbuf;
    return true;
}

int file_open(const char *path, int flags)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    int descriptor = uv_fs_open(NULL, &request, system_path(&arena, path), flags, 0666, NULL);
    return uv_succeeded(descriptor) ? descriptor : -1;
}

bool descriptor_close(int descriptor)
{
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    return uv_succeeded(uv_fs_close(NULL, &request, descriptor, NULL));
}
