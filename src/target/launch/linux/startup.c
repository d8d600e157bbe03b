#include "target/launch/startup.h"

#include <errno.h>
#include <fcntl.h>
#include <semaphore.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "os/wait.h"
#include "target/launch/linux/procfs.h"

enum {
    STARTUP_MILLISECONDS = 60000,
    CHECK_MILLISECONDS = 20,
    HELPER_MILLISECONDS = 2000,
    HELPER_CHECK_MICROSECONDS = 200,
};

static bool create_semaphore(void **semaphore, Endpoint endpoint, ProcessKey process, Error *error)
{
    char file[PATH_MAX];
    endpoint_path(file, endpoint, process, NULL);
    sem_t *created = sem_open(file + strlen(SEMAPHORE_FILE_PREFIX), O_CREAT | O_EXCL, S_IRWXU, 0);
    if (created == SEM_FAILED)
        return FAIL(error, "cannot create the semaphore %s: %s", file, strerror(errno));
    *semaphore = created;
    return true;
}

static void destroy_semaphore(sem_t *semaphore, Endpoint endpoint, ProcessKey process)
{
    char file[PATH_MAX];
    endpoint_path(file, endpoint, process, NULL);
    if (semaphore) {
        sem_close(semaphore);
        unlink(file);
    }
}

bool startup_init(Startup *startup, ProcessId process, Error *error)
{
    *startup = (Startup){.process = process_key(process)};
    if (!startup->process.start_time)
        return FAIL(error, "cannot read /proc/%d/stat", (int)process);
    return create_semaphore(&startup->proceed, ENDPOINT_PROCEED, startup->process, error) &&
           create_semaphore(&startup->started, ENDPOINT_STARTED, startup->process, error);
}

void startup_deinit(Startup *startup)
{
    if (startup->proceed)
        sem_post(startup->proceed);
    destroy_semaphore(startup->started, ENDPOINT_STARTED, startup->process);
    destroy_semaphore(startup->proceed, ENDPOINT_PROCEED, startup->process);
    *startup = (Startup){0};
}

bool startup_is_awaited(ProcessKey process)
{
    char file[PATH_MAX];
    endpoint_path(file, ENDPOINT_STARTED, process, NULL);
    return access(file, F_OK) == 0;
}

static bool helper_is_waiting(ProcessId process)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) ProcessIds threads = {0};
    process_list_threads(process, &threads);
    VECTOR_EACH (thread, &threads)
        if (span_is(
                process_file(&arena, process, arena_format(&arena, "task/%d/comm", (int)*thread)),
                ".NET Debugger\n"))
            return thread_state(process, *thread) == 'S';
    return !threads.count;
}

/* The runtime calls for a debugger before its helper thread has got going. If one connects that
 * early, as it can on a busy machine, the main thread takes on the helper's work, and they
 * deadlock. */
static void await_helper(ProcessId process)
{
    for (Deadline deadline = deadline_in(HELPER_MILLISECONDS);
         !helper_is_waiting(process) && deadline_remaining(deadline);)
        usleep(HELPER_CHECK_MICROSECONDS);
}

/* Says whether it was posted in time. */
static bool semaphore_await(sem_t *semaphore, uint32_t milliseconds)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t end = now.tv_sec * 1000 + now.tv_nsec / 1000000 + milliseconds;
    struct timespec limit = {end / 1000, end % 1000 * 1000000};
    int failure;
    do
        failure = sem_timedwait(semaphore, &limit);
    while (failure && errno == EINTR);
    return !failure;
}

bool startup_await(const Startup *startup)
{
    for (Deadline deadline = deadline_in(STARTUP_MILLISECONDS); deadline_remaining(deadline);) {
        if (semaphore_await(startup->started, CHECK_MILLISECONDS)) {
            await_helper(startup->process.id);
            return true;
        }
        if (process_key(startup->process.id).start_time != startup->process.start_time)
            break;
    }
    return false;
}
