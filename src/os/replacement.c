#include "os/replacement.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>

#include "base/digest.h"
#include "base/path.h"
#include "os/commit.h"
#include "os/file.h"
#include "os/inputs.h"
#include "os/real_path.h"
#include "os/system.h"

enum {
    COPIED_AT_ONCE = 1 << 15
};

void replacement_deinit(Replacement *replacement)
{
    VECTOR_EACH (file, &replacement->files)
        if (file->has_own_descriptor)
            descriptor_release(&file->descriptor);
    descriptor_release(&replacement->spool);
    vector_deinit(&replacement->files);
    arena_deinit(&replacement->arena);
}

/* Gathering the files. */

/* Processes in different containers may share both a folder and an id, so names are random. */
static uint64_t unique_number(void)
{
    static atomic_uint_least64_t count;
    uint64_t number;
    bool is_random = uv_random(NULL, NULL, &number, sizeof number, 0, NULL) == 0;
    return is_random ? number : (uint64_t)uv_os_getpid() << 32 | count++;
}

static const char *hidden_path(Arena *arena, const char *folder, uint64_t number, const char *kind)
{
    return path_in(arena, folder, arena_format(arena, ".ilk-%016" PRIx64 ".%s", number, kind));
}

const char *unique_hidden_path(Arena *arena, const char *folder, const char *kind)
{
    return hidden_path(arena, folder, unique_number(), kind);
}

static NewFile *add_file(Replacement *replacement, Destination destination)
{
    Arena *arena = &replacement->arena;
    NewFile file = {.destination = destination};
    const char *path = file.destination.path = arena_string(arena, span_of(destination.path));
    file.target = destination.replaces_link ? path : path_absolute(arena, path);
    file.destination.model =
        destination.model ? arena_string(arena, span_of(destination.model)) : file.target;
    file.folder = path_folder(arena, file.target);
    file.staged = unique_hidden_path(arena, file.folder, "new");
    file.retired = path_with_extension(arena, file.staged, ".old");
    VECTOR_PUSH(&replacement->files, file);
    return VECTOR_LAST(&replacement->files);
}

int replacement_add_stream(Replacement *replacement, Destination destination, Error *error)
{
    NewFile *file = add_file(replacement, destination);
    file->descriptor = system_open_unnamed(file->folder);
    file->has_own_descriptor = file->descriptor >= 0;
    if (!file->has_own_descriptor)
        file_failure(error, "write", destination.path);
    return file->descriptor;
}

/* Sets errno if not. It looks only once, since another run may be replacing the file. */
static bool is_place_for_file(const NewFile *file)
{
    uv_stat_t status;
    if (file->destination.replaces_link && file_is_link(file->folder))
        errno = ENOTDIR;
    else if (file_status(file->target, &status) && !status_is(&status, S_IFREG) &&
             !file_is_link(file->target))
        errno = status_is(&status, S_IFDIR) ? EISDIR : EEXIST;
    else
        return true;
    return false;
}

static int64_t size_written(int descriptor)
{
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    bool is_known = uv_succeeded(uv_fs_fstat(NULL, &request, descriptor, NULL));
    return is_known ? (int64_t)request.statbuf.st_size : INT64_MAX;
}

/* One descriptor serves them all, since an assembly may have thousands of resources. */
static bool add_to_spool(Replacement *replacement, NewFile *file, Span bytes)
{
    if (!replacement->spool)
        replacement->spool = system_open_unnamed(replacement->files.items[0].folder);
    if (replacement->spool < 0)
        return false;
    file->descriptor = replacement->spool;
    file->start = replacement->spool_size;
    file->end = replacement->spool_size += (int64_t)bytes.size;
    return descriptor_write(file->descriptor, bytes);
}

void replacement_add(Replacement *replacement, Destination destination, Span bytes)
{
    if (replacement->has_failed)
        return;
    NewFile *file = add_file(replacement, destination);
    if (!is_place_for_file(file) || !add_to_spool(replacement, file, bytes))
        replacement->has_failed = !file_failure(&replacement->failure, "write", destination.path);
}

bool new_file_copy_to(const NewFile *file, int descriptor)
{
    uint8_t bytes[COPIED_AT_ONCE];
    for (int64_t next = file->start, size; next < file->end; next += size) {
        size = system_read_at(file->descriptor, bytes,
                              (size_t)MINIMUM(file->end - next, COPIED_AT_ONCE), next);
        if (size <= 0 || !descriptor_write(descriptor, span_make(bytes, (size_t)size)))
            return false;
    }
    return true;
}

/* Committing. */

static bool check_destination(const NewFile *file, const NewFile *first, Error *error)
{
    const Destination *destination = &file->destination;
    if (destination->replaces_link && file_is_link(destination->path))
        return true;
    if (file != first && path_equal(span_of(file->target), span_of(first->target)))
        return FAIL_AS(ERROR_WOULD_OVERWRITE, error,
                       "cannot write both %s and %s: they are one file", first->destination.path,
                       destination->path);
    return destination->may_be_input || inputs_check_output(destination->path, error);
}

/* App.dll and App.exe share a PDB, so the lock goes by the name without its extension. */
static const char *lock_for(Arena *arena, const NewFile *file)
{
    uint64_t number = fingerprint_of(path_stem(span_of(file->target)), 0).low;
    return hidden_path(arena, file->folder, number, "lock");
}

static bool explain(const Commit *commit, int failure, Error *error)
{
    const char *path = commit->current->destination.path, *lost = commit->refused_attribute;
    errno = failure;
    return lost ? FAIL_AS(ERROR_SYSTEM, error,
                          "cannot replace %s and keep its %s: %s; remove the file first", path,
                          lost, system_error_text(failure))
                : file_failure(error, "write", path);
}

bool replacement_commit(Replacement *replacement, Error *error)
{
    NewFile *first = replacement->files.items;
    if (replacement->has_failed)
        return FAIL_AS(replacement->failure.code, error, "%s", replacement->failure.message);
    if (!first)
        return true;
    VECTOR_EACH (file, &replacement->files)
        if (!check_destination(file, first, error))
            return false;
    if (first->has_own_descriptor)
        first->end = size_written(first->descriptor);
    Commit commit = {first, replacement->files.count, .current = first};
    commit.lock = commit.count > 1 ? lock_for(&replacement->arena, first) : NULL;
    int failure = system_commit(&commit);
    return !failure || explain(&commit, failure, error);
}
