#include "os/posix/extensions.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "os/commit.h"
#include "os/posix/signal_masks.h"
#include "os/system.h"

/* The file has a name for only a moment, and cannot get one again. */
int system_open_unnamed(const char *folder)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *path = unique_hidden_path(&arena, folder, "new");
    int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor >= 0)
        unlink(path);
    return descriptor;
}

bool link_unnamed(int descriptor, const char *path)
{
    (void)descriptor;
    (void)path;
    errno = ENOTSUP;
    return false;
}

/* A plain rename costs no more here. */
bool exchange_files(const char *path, const char *other)
{
    (void)path;
    (void)other;
    errno = ENOTSUP;
    return false;
}

int run_despite_kills(int (*work)(void *), void *argument)
{
    sigset_t before = block_all_signals();
    int result = work(argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return result;
}

/* macOS has no way to do the rest. Only the debugger takes snapshots, and the others are hints. */

void die_with_parent(void)
{
}

void limit_heaps(size_t reserve)
{
    (void)reserve;
}

void advise_huge_pages(void *start, size_t size)
{
    (void)start;
    (void)size;
}

void populate_pages(void *start, size_t size)
{
    (void)start;
    (void)size;
}

void system_copy_in_place(Span mapped)
{
    (void)mapped;
}

void system_spread_thread(uv_thread_t thread)
{
    (void)thread;
}
