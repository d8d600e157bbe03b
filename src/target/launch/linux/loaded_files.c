#include "target/launch/loaded_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "target/launch/linux/procfs.h"
#include "target/launch/namespaces.h"

enum {
    WRITING_NANOSECONDS = 1000000000, /* How long a new file may take to be filled. */
};

/* No other file can take the inode of one that is mapped. */
bool process_maps_file(ProcessId id, uint64_t address, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && process_maps_inode(id, address, status.st_ino);
}

/* musl has a function for this only from 1.2.5 on. */
static bool read_times(const char *path, unsigned wanted, struct statx *status)
{
    return syscall(SYS_statx, AT_FDCWD, path, 0, wanted, status) == 0;
}

static int64_t nanoseconds(struct statx_timestamp time)
{
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

/* A runtime makes its diagnostics socket before it loads any module. Zero if it has none. */
static int64_t runtime_start(ProcessId id)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *path = process_endpoint(&arena, id, ENDPOINT_DIAGNOSTICS);
    struct statx socket;
    return read_times(path, STATX_MTIME, &socket) ? nanoseconds(socket.stx_mtime) : 0;
}

/* Copying can keep the time of modification, but not that of the inode's last change. */
bool file_changed_since_runtime_started(ProcessId id, const char *path)
{
    struct statx file;
    int64_t start = runtime_start(id);
    if (!start || !read_times(path, STATX_CTIME | STATX_BTIME, &file))
        return false;
    int64_t change = nanoseconds(file.stx_ctime);
    int64_t birth = file.stx_mask & STATX_BTIME ? nanoseconds(file.stx_btime) : 0;
    return change > start && (birth <= start || change - birth > WRITING_NANOSECONDS);
}
