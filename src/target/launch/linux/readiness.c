#include "target/launch/readiness.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "os/file.h"
#include "os/linux/descriptors.h"
#include "os/wait.h"
#include "target/launch/linux/procfs.h"
#include "target/launch/namespaces.h"

enum {
    YOUNG_MILLISECONDS = 3000,     /* Until this age, any process may yet start a runtime. */
    STARTING_MILLISECONDS = 20000, /* Until this age, one that has begun to may yet finish. */
    LEAVING_MILLISECONDS = 5000,
    CLAIM_CHECK_MICROSECONDS = 10000,
};

bool process_accepts_debugger(ProcessId id)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    return access(process_endpoint(&arena, id, ENDPOINT_PIPE_IN), W_OK) == 0;
}

static int64_t age_in_milliseconds(ProcessKey process)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000 -
           (int64_t)process.start_time * 1000 / sysconf(_SC_CLK_TCK);
}

static bool maps_library(ProcessId id, const char *name)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    Span maps = process_file(&arena, id, "maps");
    return span_search(maps, span_of(name)) < maps.size;
}

static bool has_runtime(ProcessId id)
{
    return maps_library(id, "/libcoreclr.so");
}

/* The pipes come early in a runtime's start-up, before it can serve a debugger. The finalizer's
 * thread comes after all that a debugger needs. The kernel cuts a thread's name at 15 bytes. */
static bool has_finalizer(ProcessId id)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) ProcessIds threads = {0};
    process_list_threads(id, &threads);
    VECTOR_EACH (thread, &threads)
        if (span_is(process_file(&arena, id, arena_format(&arena, "task/%d/comm", (int)*thread)),
                    ".NET Finalizer\n"))
            return true;
    return false;
}

static bool may_be_starting(ProcessKey process)
{
    int64_t age = age_in_milliseconds(process);
    if (age >= STARTING_MILLISECONDS || has_finalizer(process.id))
        return false;
    return age < YOUNG_MILLISECONDS || has_runtime(process.id) ||
           maps_library(process.id, "/libhostfxr.so");
}

static bool explain_refusal(ProcessId id, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    if (!has_runtime(id))
        return FAIL(error, "it has no .NET runtime loaded");
    return temporary_folder_check(process_temporary_folder(&arena, id), error) &&
           FAIL(error, "its runtime does not accept debuggers; is DOTNET_EnableDiagnostics 0?");
}

bool process_await_runtime(ProcessId id, Error *error)
{
    if (id <= 0 || kill(id, 0) != 0)
        return FAIL(error, "%s",
                    id > 0 && errno == EPERM ? "it is another user's" : "there is no such process");
    ProcessKey process = process_key(id);
    while (process_is_alive(process) && may_be_starting(process))
        usleep(PIPES_CHECK_MICROSECONDS);
    for (Deadline deadline = deadline_in(NEW_PIPES_MILLISECONDS);
         !process_accepts_debugger(id) && has_runtime(id) && deadline_remaining(deadline);)
        usleep(PIPES_CHECK_MICROSECONDS);
    if (!process_is_alive(process))
        return FAIL(error, "it has ended");
    return process_accepts_debugger(id) || explain_refusal(id, error);
}

/* A runtime has its pipes open only while a debugger has them open too. */
static bool is_connected(ProcessId id, const char *descriptors)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Paths files = {0};
    const char *pipe = process_endpoint(&arena, id, ENDPOINT_PIPE_IN);
    if (!folder_list(descriptors, &arena, &files))
        return false;
    VECTOR_EACH (file, &files)
        if (file_same(*file, pipe))
            return true;
    return false;
}

/* A second debugger's messages would mix with the first's, and the program would freeze. The lock
 * covers another ilk that has yet to connect. It is on a folder that other users cannot open. */
bool process_claim(ProcessId id, Stream *claim, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *descriptors = arena_format(&arena, "/proc/%d/fd", (int)id);
    *claim = stream_of(open(descriptors, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    for (Deadline deadline = deadline_in(LEAVING_MILLISECONDS); deadline_remaining(deadline);
         usleep(CLAIM_CHECK_MICROSECONDS)) {
        bool is_taken =
            flock(stream_descriptor(*claim), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        if (!is_taken && !is_connected(id, descriptors))
            return true;
    }
    return FAIL(error, "another debugger is attached to it");
}
