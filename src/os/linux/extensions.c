#include "os/posix/extensions.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/commit.h"
#include "os/posix/signal_masks.h"
#include "os/system.h"

/* Not every C library's headers have these. */
enum {
    POPULATE_WRITE = 23, /* MADV_POPULATE_WRITE, which Linux has had since 5.14. */
    EXCHANGE = 2,        /* RENAME_EXCHANGE */
};

/* Where the file system has no unnamed files, as NFS has none, the bytes wait in memory. */
int system_open_unnamed(const char *folder)
{
    int descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    bool is_unsupported = descriptor < 0 && (errno == EOPNOTSUPP || errno == EISDIR);
    return is_unsupported ? memfd_create("ilk", MFD_CLOEXEC) : descriptor;
}

bool link_unnamed(int descriptor, const char *path)
{
    char alias[32];
    snprintf(alias, sizeof alias, "/proc/self/fd/%d", descriptor);
    return linkat(AT_FDCWD, alias, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

bool exchange_files(const char *path, const char *other)
{
    return syscall(SYS_renameat2, AT_FDCWD, path, AT_FDCWD, other, EXCHANGE) == 0;
}

typedef struct ChildTask {
    int (*work)(void *);
    void *argument;
    _Alignas(max_align_t) char stack[1 << 17];
} ChildTask;

static int run_child_task(void *argument)
{
    const ChildTask *task = argument;
    setpgid(0, 0);
    return task->work(task->argument);
}

/* The child sends no signal when it ends, so no one else who waits for children sees it. Where no
 * process can be had, the work is done here, and only SIGKILL can stop it. */
int run_despite_kills(int (*work)(void *), void *argument)
{
    ChildTask task;
    task.work = work;
    task.argument = argument;
    sigset_t before = block_all_signals();
    pid_t child =
        clone(run_child_task, task.stack + sizeof task.stack, CLONE_VM | CLONE_VFORK, &task);
    int status;
    int result = child < 0 ? work(argument)
                 : waitpid(child, &status, __WALL) == child && WIFEXITED(status)
                     ? WEXITSTATUS(status)
                     : EINTR;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return result;
}

void die_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void populate_pages(void *start, size_t size)
{
    madvise(start, size, POPULATE_WRITE);
}

void advise_huge_pages(void *start, size_t size)
{
    madvise(start, size, MADV_HUGEPAGE);
}

void system_copy_in_place(Span mapped)
{
    size_t size = mapped.size;
    void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy != MAP_FAILED)
        mremap(memcpy(copy, mapped.data, size), size, size, MREMAP_FIXED | MREMAP_MAYMOVE,
               mapped.data);
}

void system_spread_thread(uv_thread_t thread)
{
    cpu_set_t allowed;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR(own, &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}
