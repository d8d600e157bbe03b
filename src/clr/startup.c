#include "clr/startup.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/channel.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "clr/com.h"

enum {
    START_TIME_FIELD = 22, /* Of /proc/PID/stat. */
    STARTUP_SECONDS = 60,
    CHECKS_PER_SECOND = 50,
    NANOSECONDS_PER_SECOND = 1000000000,
    DEBUGGER_VERSION = 4,
    LIBRARY_ATTACH = 1,
};

/* LeakSanitizer, where it is linked in, asks these two. The runtime's libraries do not free all
 * that they hold for a process that was killed. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_options(void);

const char *__lsan_default_suppressions(void)
{
    return "leak:libmscordbi.so\nleak:libmscordaccore.so\n";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

static void stream_close(FILE **stream)
{
    if (*stream)
        fclose(*stream);
}

static FILE *open_process_file(pid_t process, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)process, name);
    return fopen(path, "re");
}

static const char *host_in(Arena *arena, Span folder)
{
    const char *path = arena_format(arena, "%.*s/dotnet", SPAN_ARGS(folder));
    return folder.size && access(path, X_OK) == 0 ? path : NULL;
}

static Span environment_value(const char *name)
{
    const char *value = getenv(name);
    return span_of(value ? value : "");
}

static const char *find_host(Arena *arena)
{
    const char *host = NULL;
    for (Span folders = environment_value("PATH"); folders.size && !host;)
        host = host_in(arena, span_split(&folders, ':'));
    return host ? host : host_in(arena, environment_value("DOTNET_ROOT"));
}

static bool check_debugging_enabled(Error *error)
{
    static const char *const switches[] = {
        "DOTNET_EnableDiagnostics", "DOTNET_EnableDiagnostics_Debugger",
        "COMPlus_EnableDiagnostics", "COMPlus_EnableDiagnostics_Debugger"};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (span_is(environment_value(switches[i]), "0"))
            return FAIL(error, "%s=0 in the environment makes the runtime refuse debuggers",
                        switches[i]);
    return true;
}

/* The runtime tells apart processes with one id by when they started. The fields are counted from
 * the end of the second, a name in parentheses that may itself hold any character. */
static bool read_start_time(pid_t process, unsigned long long *time, Error *error)
{
    CLEANUP(stream_close) FILE *stream = open_process_file(process, "stat");
    char line[1024];
    const char *name_end = stream && fgets(line, sizeof line, stream) ? strrchr(line, ')') : NULL;
    Span fields = span_of(name_end ? name_end : "");
    for (int field = 2; field < START_TIME_FIELD; field++)
        span_split(&fields, ' ');
    if (!fields.size)
        return FAIL(error, "cannot read /proc/%d/stat", (int)process);
    *time = strtoull((const char *)fields.data, NULL, 10);
    return true;
}

/* The C library keeps a named semaphore in a file, by which the supervisor can remove it. */
static bool create_semaphore(sem_t **semaphore, const char *role, pid_t process,
                             unsigned long long key, char *file, Error *error)
{
    char name[64];
    snprintf(name, sizeof name, "/clr%s%08x%016llx", role, (unsigned)process, key);
    snprintf(file, PATH_MAX, "/dev/shm/sem.%s", name + 1);
    sem_t *created = sem_open(name, O_CREAT | O_EXCL, S_IRWXU, 0);
    if (created == SEM_FAILED)
        return FAIL(error, "cannot create the semaphore %s: %s", file, strerror(errno));
    *semaphore = created;
    return true;
}

static void name_endpoint(char *file, const char *kind, pid_t process, unsigned long long key,
                          const char *end)
{
    Span folder = environment_value("TMPDIR");
    folder = folder.size ? folder : SPAN("/tmp");
    snprintf(file, PATH_MAX, "%.*s/%s-%d-%llu-%s", SPAN_ARGS(folder), kind, (int)process, key, end);
}

static bool release_program(Startup *startup, const Supervisor *supervisor, Error *error)
{
    pid_t process = supervisor->program_id;
    unsigned long long key;
    Leftovers files = {0};
    if (!read_start_time(process, &key, error) ||
        !create_semaphore(&startup->proceed, "co", process, key, files.paths[0], error) ||
        !create_semaphore(&startup->started, "st", process, key, files.paths[1], error))
        return false;
    name_endpoint(files.paths[2], "clr-debug-pipe", process, key, "in");
    name_endpoint(files.paths[3], "clr-debug-pipe", process, key, "out");
    name_endpoint(files.paths[4], "dotnet-diagnostic", process, key, "socket");
    supervisor_release(supervisor, &files);
    return true;
}

static bool posted_soon(sem_t *semaphore)
{
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_nsec += NANOSECONDS_PER_SECOND / CHECKS_PER_SECOND;
    limit.tv_sec += limit.tv_nsec / NANOSECONDS_PER_SECOND;
    limit.tv_nsec %= NANOSECONDS_PER_SECOND;
    return sem_timedwait(semaphore, &limit) == 0;
}

static bool await_runtime(const Startup *startup, const Supervisor *supervisor, Error *error)
{
    for (int check = 0; check < STARTUP_SECONDS * CHECKS_PER_SECOND; check++) {
        if (posted_soon(startup->started))
            return true;
        if (wait_readable(&supervisor->socket, 1, 0) == 0) {
            ClrExit end = supervisor_wait(supervisor);
            return FAIL(error, "dotnet ended with %s %d before its runtime accepted a debugger",
                        end.signal ? "signal" : "code", end.signal ? end.signal : end.code);
        }
    }
    return FAIL(error, "the runtime did not accept a debugger within %d seconds", STARTUP_SECONDS);
}

bool startup_init(Startup *startup, Supervisor *supervisor, const char *assembly,
                  const char *const *arguments, Error *error)
{
    *startup = (Startup){0};
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *host = find_host(&arena);
    if (!host)
        return FAIL(error, "cannot find dotnet on PATH or in DOTNET_ROOT");
    CLEANUP(vector_deinit) VECTOR(const char *) command = {0};
    VECTOR_PUSH(&command, host);
    VECTOR_PUSH(&command, assembly);
    while (*arguments)
        VECTOR_PUSH(&command, *arguments++);
    VECTOR_PUSH(&command, NULL);
    return check_debugging_enabled(error) && supervisor_init(supervisor, command.items, error) &&
           release_program(startup, supervisor, error) && await_runtime(startup, supervisor, error);
}

void startup_deinit(Startup *startup)
{
    if (startup->started)
        sem_close(startup->started);
    if (startup->proceed) {
        sem_post(startup->proceed);
        sem_close(startup->proceed);
    }
    *startup = (Startup){0};
}

/* The path of the debugging library beside a process's runtime, and that runtime's address. */
static const char *find_library(Arena *arena, pid_t process, uint64_t *runtime_address)
{
    CLEANUP(stream_close) FILE *maps = open_process_file(process, "maps");
    CLEANUP(memory_release) char *line = NULL;
    size_t capacity = 0;
    while (maps && getline(&line, &capacity, maps) > 0)
        if (span_ends_with(span_of(line), SPAN("/libcoreclr.so\n"))) {
            *runtime_address = strtoull(line, NULL, 16);
            return path_beside(arena, strchr(line, '/'), SPAN("libmscordbi.so"));
        }
    return NULL;
}

/* The library stays loaded: its threads may outlive the objects that it made. */
static void *load_library(const char *path, Error *error)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    if (library)
        return library;
    if (dlopen("libmscordbi.so", RTLD_NOW | RTLD_NOLOAD)) {
        error_format(error, "the program now uses another version of .NET; start ilk again");
        return NULL;
    }
    library = dlopen(path, RTLD_NOW);
    if (!library) {
        error_format(error, "cannot load the runtime's debugging library: %s", dlerror());
        return NULL;
    }
    ComBool (*initialize)(void *, uint32_t, void *) = dlsym(library, "DllMain");
    if (initialize)
        initialize(library, LIBRARY_ATTACH, NULL);
    return library;
}

bool debugging_library_open(pid_t process, void **debugger, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    uint64_t runtime_address = 0;
    const char *path = find_library(&arena, process, &runtime_address);
    if (!path)
        return FAIL(error, "process %d has no .NET runtime loaded", (int)process);
    void *library = load_library(path, error);
    if (!library)
        return false;
    ComResult (*create)(int, uint32_t, uint64_t, void **) =
        dlsym(library, "CoreCLRCreateCordbObject");
    if (!create)
        return FAIL(error, "%s lacks CoreCLRCreateCordbObject", path);
    COM_LOCAL object = NULL;
    if (!com_check(create(DEBUGGER_VERSION, (uint32_t)process, runtime_address, &object),
                   "create the runtime's debugger", error))
        return false;
    *debugger = com_query(object, INTERFACE_DEBUGGER);
    return com_check(COM_CALL(DEBUGGER_INITIALIZE, *debugger), "start the runtime's debugger",
                     error);
}
