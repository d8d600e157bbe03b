#include "target/launch/namespaces.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "os/file.h"
#include "os/system.h"
#include "target/launch/linux/procfs.h"

/* A namespace that ilk may not inspect counts as shared. */
static bool has_own(ProcessId id, const char *link)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *theirs = arena_format(&arena, "/proc/%d/%s", (int)id, link);
    return file_exists(theirs) && !file_same(theirs, arena_format(&arena, "/proc/self/%s", link));
}

bool process_has_own_root(ProcessId id)
{
    return has_own(id, "root");
}

bool process_has_own_network(ProcessId id)
{
    return has_own(id, "ns/net");
}

static Span link_target(Arena *arena, ProcessId id, const char *link)
{
    char target[PATH_MAX];
    ssize_t size = readlink(arena_format(arena, "/proc/%d/%s", (int)id, link), target, PATH_MAX);
    return arena_copy(arena, span_make(target, (size_t)MAXIMUM(size, 0)));
}

/* After a chroot, the paths in /proc start with the process's root folder, and its own do not. */
static const char *without_root(Arena *arena, ProcessId id, const char *path)
{
    Span rest = span_of(path);
    return span_take(&rest, link_target(arena, id, "root")) && span_at(rest, 0) == '/'
               ? (const char *)rest.data
               : path;
}

const char *process_path(Arena *arena, ProcessId id, const char *path)
{
    if (*path != '/' || !(has_own(id, "ns/mnt") || process_has_own_root(id)))
        return path;
    const char *theirs =
        arena_format(arena, "/proc/%d/root%s", (int)id, without_root(arena, id, path));
    return file_same(path, theirs) ? path : theirs;
}

/* The line lists the thread's number in each nested namespace, with the innermost last. */
static ProcessId inner_thread(ProcessId id, ProcessId thread)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    Span status = process_file(&arena, id, arena_format(&arena, "task/%d/status", (int)thread));
    status = span_skip(status, span_search(status, SPAN("\nNSpid:")) + 1);
    Span line = span_split(&status, '\n');
    const char *last = arena_string(&arena, span_skip(line, span_find_last(line, '\t') + 1));
    return *last ? (ProcessId)strtol(last, NULL, 10) : thread;
}

ProcessId process_inner_id(ProcessId id)
{
    return has_own(id, "ns/pid") ? inner_thread(id, id) : id;
}

ProcessId process_main_thread(ProcessId id)
{
    return process_inner_id(id);
}

ProcessId process_outer_thread(ProcessId id, ProcessId inner_id)
{
    if (!has_own(id, "ns/pid"))
        return inner_id;
    CLEANUP(vector_deinit) ProcessIds threads = {0};
    process_list_threads(id, &threads);
    VECTOR_EACH (thread, &threads)
        if (inner_thread(id, *thread) == inner_id)
            return *thread;
    return 0;
}

const char *process_endpoint(Arena *arena, ProcessId id, Endpoint endpoint)
{
    char path[PATH_MAX];
    ProcessKey key = {process_inner_id(id), process_key(id).start_time};
    endpoint_path(path, endpoint, key, process_temporary_folder(arena, id));
    return arena_string(arena, span_of(path));
}

const char *process_diagnostics_socket(Arena *arena, ProcessId id)
{
    return process_endpoint(arena, id, ENDPOINT_DIAGNOSTICS);
}

const char *process_inner_temporary_folder(Arena *arena, ProcessId id)
{
    const char *folder = temporary_folder(process_variable(arena, id, "TMPDIR"));
    if (*folder == '/')
        return folder;
    const char *current = arena_string(arena, link_target(arena, id, "cwd"));
    return arena_format(arena, "%s/%s", without_root(arena, id, current), folder);
}

bool process_can_read(ProcessId id, const char *path)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *theirs = process_path(&arena, id, path);
    return file_same(path, theirs) && access(theirs, R_OK) == 0 &&
           without_root(&arena, id, path) == path;
}

const char *process_lend_file(Arena *arena, ProcessId id, const char *stem, Span bytes,
                              Error *error)
{
    char *path =
        (char *)arena_format(arena, "%s/%s-XXXXXX", process_temporary_folder(arena, id), stem);
    CLEANUP(descriptor_release) int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0 && descriptor_write(file, bytes))
        return arena_format(arena, "%s/%.*s", process_inner_temporary_folder(arena, id),
                            SPAN_ARGS(path_name(span_of(path))));
    file_failure(error, "write", path);
    if (file >= 0)
        unlink(path);
    return NULL;
}
