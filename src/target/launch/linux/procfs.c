#include "target/launch/linux/procfs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/linux/descriptors.h"
#include "target/launch/namespaces.h"

enum {
    PIDFD_OPEN = 434,        /* The system call's number on every processor. */
    START_TIME_FIELD = 22,   /* Of /proc/ID/stat. */
    LONGEST_PIPE_PATH = 259, /* The runtime cuts a longer one short. */
};

static int open_process_file(ProcessId id, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)id, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

/* Reads /proc/ID/stat. Its fields are counted from the end of the second, a name in parentheses
 * that may itself hold any character. */
static ProcessKey read_status(ProcessId id, char *state)
{
    CLEANUP(descriptor_release) int file = open_process_file(id, "stat");
    char line[1024] = {0};
    const char *name_end = read(file, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
    Span fields = span_of(name_end ? name_end : "");
    *state = (char)span_at(fields, strlen(") "));
    for (int field = 2; field < START_TIME_FIELD; field++)
        span_split(&fields, ' ');
    return (ProcessKey){id, fields.data ? strtoull((const char *)fields.data, NULL, 10) : 0};
}

ProcessKey process_key(ProcessId id)
{
    char state;
    return read_status(id, &state);
}

const bool process_dies_with_debugger = false;

bool process_is_alive(ProcessKey process)
{
    char state;
    return process.start_time && read_status(process.id, &state).start_time == process.start_time &&
           state != 'Z';
}

ProcessId process_parent(ProcessId id)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    const Span label = SPAN("\nPPid:");
    Span status = process_file(&arena, id, "status");
    return (ProcessId)strtol(
        arena_string(&arena, span_skip(status, span_search(status, label) + label.size)), NULL, 10);
}

void process_terminate(ProcessKey process)
{
    if (process_is_alive(process))
        kill(process.id, SIGTERM);
}

void process_kill(ProcessKey process)
{
    if (process_is_alive(process))
        kill(process.id, SIGKILL);
}

bool process_send_signal(ProcessId id, int number)
{
    return kill(id, number) == 0;
}

void process_resume(ProcessId id)
{
    if (thread_state(id, id) == 'T')
        kill(id, SIGCONT);
}

Stream process_open_end(ProcessId id)
{
    return stream_of((int)syscall(PIDFD_OPEN, id, 0));
}

void endpoint_path(char path[PATH_MAX], Endpoint endpoint, ProcessKey key, const char *folder)
{
    static const char *const parts[ENDPOINT_COUNT][2] = {
        [ENDPOINT_PIPE_IN] = {"clr-debug-pipe", "in"},
        [ENDPOINT_PIPE_OUT] = {"clr-debug-pipe", "out"},
        [ENDPOINT_DIAGNOSTICS] = {"dotnet-diagnostic", "socket"},
        [ENDPOINT_STARTED] = {"clrst"},
        [ENDPOINT_PROCEED] = {"clrco"},
    };
    const char *kind = parts[endpoint][0], *end = parts[endpoint][1];
    if (end)
        snprintf(path, PATH_MAX, "%s/%s-%d-%llu-%s", folder, kind, (int)key.id, key.start_time,
                 end);
    else
        snprintf(path, PATH_MAX, SEMAPHORE_FILE_PREFIX "%s%08x%016llx", kind, (unsigned)key.id,
                 key.start_time);
}

const char *temporary_folder(const char *setting)
{
    return setting && *setting ? setting : P_tmpdir;
}

bool temporary_folder_check(const char *folder, Error *error)
{
    char pipe[PATH_MAX];
    endpoint_path(pipe, ENDPOINT_PIPE_OUT, process_key(getpid()), folder);
    if (strlen(pipe) >= LONGEST_PIPE_PATH)
        errno = ENAMETOOLONG;
    else if (mkfifo(pipe, S_IRUSR) == 0 && unlink(pipe) == 0)
        return true;
    return FAIL(
        error,
        "the runtime's pipes cannot be made in the temporary folder %s: %s; set TMPDIR to another",
        folder, strerror(errno));
}

Span process_file(Arena *arena, ProcessId id, const char *name)
{
    CLEANUP(descriptor_release) int file = open_process_file(id, name);
    CLEANUP(buffer_deinit) Buffer contents = {0};
    while (descriptor_read(file, &contents))
        continue;
    return arena_copy(arena, buffer_span(&contents));
}

const char *process_executable(Arena *arena, ProcessId id)
{
    char target[PATH_MAX];
    ssize_t size = readlink(process_executable_link(arena, id), target, sizeof target);
    Span path = span_make(target, (size_t)MAXIMUM(size, 0));
    if (span_ends_with(path, SPAN(DELETED_MARK)))
        path.size -= strlen(DELETED_MARK);
    return path.size ? arena_string(arena, path) : NULL;
}

const char *process_executable_link(Arena *arena, ProcessId id)
{
    return arena_format(arena, "/proc/%d/exe", (int)id);
}

const char *process_variable(Arena *arena, ProcessId id, const char *name)
{
    for (Span variables = process_file(arena, id, "environ"); variables.size;) {
        Span variable = span_split(&variables, '\0');
        if (span_is(span_split(&variable, '='), name))
            return arena_string(arena, variable);
    }
    return NULL;
}

const char *process_temporary_folder(Arena *arena, ProcessId id)
{
    const char *folder = temporary_folder(process_variable(arena, id, "TMPDIR"));
    return *folder == '/' ? process_path(arena, id, folder)
                          : arena_format(arena, "/proc/%d/cwd/%s", (int)id, folder);
}

typedef struct MapsLine {
    uint64_t start, file_offset, inode;
    Span path;
} MapsLine;

static uint64_t take_number(Arena *arena, Span *line, int base)
{
    return strtoull(arena_string(arena, span_split(line, ' ')), NULL, base);
}

/* A line of /proc/ID/maps is `START-END PERMISSIONS OFFSET DEVICE INODE PATH`. */
static MapsLine take_maps_line(Arena *arena, Span *maps)
{
    Span line = span_split(maps, '\n');
    MapsLine taken = {.start = take_number(arena, &line, 16)};
    span_split(&line, ' ');
    taken.file_offset = take_number(arena, &line, 16);
    span_split(&line, ' ');
    taken.inode = take_number(arena, &line, 10);
    taken.path = span_trim(line);
    return taken;
}

/* A single-file app also maps the assemblies within it, which may come first. */
const char *process_mapped_file(Arena *arena, ProcessId id, const char *tail, uint64_t *address)
{
    for (Span maps = process_file(arena, id, "maps"); maps.size;) {
        MapsLine line = take_maps_line(arena, &maps);
        if (!line.file_offset && span_ends_with(line.path, span_of(tail))) {
            *address = line.start;
            return arena_string(arena, line.path);
        }
    }
    return NULL;
}

bool process_maps_inode(ProcessId id, uint64_t address, uint64_t inode)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    for (Span maps = process_file(&arena, id, "maps"); maps.size;) {
        MapsLine line = take_maps_line(&arena, &maps);
        if (line.inode == inode && (!address || line.start == address))
            return true;
    }
    return false;
}

static void list_numbers(const char *path, ProcessIds *ids)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (isdigit((unsigned char)entry->d_name[0]))
            VECTOR_PUSH(ids, (ProcessId)strtol(entry->d_name, NULL, 10));
    closedir(folder);
}

void process_list_all(ProcessIds *processes)
{
    list_numbers("/proc", processes);
}

void process_list_threads(ProcessId id, ProcessIds *threads)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    list_numbers(arena_format(&arena, "/proc/%d/task", (int)id), threads);
}

char thread_state(ProcessId id, ProcessId thread)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    Span status = process_file(&arena, id, arena_format(&arena, "task/%d/stat", (int)thread));
    return (char)span_at(status, span_find_last(status, ')') + 2);
}

bool thread_is_asleep(ProcessId id, ProcessId thread)
{
    return thread_state(id, thread) == 'S';
}

Span process_arguments(Arena *arena, ProcessId id)
{
    return process_file(arena, id, "cmdline");
}

/* The runtime takes the signal only from its own process. */
void thread_nudge(ProcessId process, ProcessId thread)
{
    siginfo_t activation = {.si_signo = SIGRTMIN, .si_code = SI_QUEUE};
    activation.si_pid = process;
    syscall(SYS_rt_tgsigqueueinfo, process, thread, activation.si_signo, &activation);
}

void process_nudge_busy_threads(ProcessId process)
{
    CLEANUP(vector_deinit) ProcessIds threads = {0};
    process_list_threads(process, &threads);
    VECTOR_EACH (thread, &threads)
        if (thread_state(process, *thread) == 'R')
            thread_nudge(process, *thread);
}
