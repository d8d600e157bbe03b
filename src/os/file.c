#include "os/file.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/unicode.h"
#include "os/global_lock.h"
#include "os/inputs.h"
#include "os/line_reader.h"
#include "os/output.h"
#include "os/system.h"

/* What the reader of a message cannot see in a path. */
static const char *hidden_flaw(Span path)
{
    for (Span rest = path; rest.size; rest = span_skip(rest, 1))
        if (text_pasted_space_size(rest))
            return " (the path has a no-break space, or another unusual one)";
    return utf8_valid(path) ? "" : " (the path is not UTF-8)";
}

bool file_failure(Error *error, const char *action, const char *path)
{
    bool is_missing = errno == ENOENT;
    return FAIL_AS(is_missing ? ERROR_NO_SUCH_FILE : ERROR_SYSTEM, error, "cannot %s %s: %s%s",
                   action, path, system_error_text(errno),
                   is_missing ? hidden_flaw(span_of(path)) : "");
}

/* It lives on the heap, since a MappedFile may be moved. */
typedef struct FileMapping {
    struct FileMapping *next, **link;
    Span bytes;
    char path[];
} FileMapping;

static FileMapping *mappings;

static FileMapping *mapping_create(Span bytes, const char *path)
{
    size_t size = strlen(path) + 1;
    FileMapping *mapping = memory_allocate(1, sizeof *mapping + size);
    memcpy(mapping->path, path, size);
    mapping->bytes = bytes;
    global_lock();
    mapping->link = &mappings;
    mapping->next = mappings;
    if (mappings)
        mappings->link = &mapping->next;
    mappings = mapping;
    global_unlock();
    return mapping;
}

static void mapping_destroy(FileMapping *mapping)
{
    global_lock();
    *mapping->link = mapping->next;
    if (mapping->next)
        mapping->next->link = mapping->link;
    global_unlock();
    system_unmap(mapping->bytes);
    free(mapping);
}

const char *mapped_file_path_at(const void *address)
{
    global_lock();
    const FileMapping *mapping = mappings;
    while (mapping && !span_reaches(mapping->bytes, address))
        mapping = mapping->next;
    global_unlock();
    return mapping ? mapping->path : NULL;
}

static bool check_regular(const uv_stat_t *status, const char *path, Error *error)
{
    return status_is(status, S_IFREG) ||
           FAIL(error, "cannot read %s: it is %s", path,
                status_is(status, S_IFDIR) ? "a folder" : "not a regular file");
}

static bool map_descriptor(MappedFile *file, int descriptor, const char *path, Error *error)
{
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    if (!uv_succeeded(uv_fs_fstat(NULL, &request, descriptor, NULL)))
        return file_failure(error, "read", path);
    if (!check_regular(&request.statbuf, path, error))
        return false;
    size_t size = request.statbuf.st_size;
    if (!size)
        return true;
    const uint8_t *data = system_map(descriptor, size);
    if (!data)
        return file_failure(error, "read", path);
    file->bytes = span_make(data, size);
    file->mapping = mapping_create(file->bytes, path);
    return true;
}

bool mapped_file_peek(MappedFile *file, const char *path, Error *error)
{
    *file = (MappedFile){0};
    /* Check before opening, since opening a device can have side effects. */
    uv_stat_t status;
    if (file_status(path, &status) && !check_regular(&status, path, error))
        return false;
    int descriptor = file_open(path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY);
    if (descriptor < 0)
        return file_failure(error, "read", path);
    bool mapped = map_descriptor(file, descriptor, path, error);
    descriptor_close(descriptor);
    return mapped;
}

bool mapped_file_init(MappedFile *file, const char *path, Error *error)
{
    inputs_add(path);
    return mapped_file_peek(file, path, error);
}

static bool read_to_end(MappedFile *file, int descriptor, const char *path, Error *error)
{
    while (descriptor_read(descriptor, &file->copy))
        continue;
    file->bytes = buffer_span(&file->copy);
    return !errno || file_failure(error, "read", path);
}

bool mapped_file_init_input(MappedFile *file, const char *path, Error *error)
{
    *file = (MappedFile){0};
    uv_stat_t status;
    if (strcmp(path, STANDARD_STREAM) == 0) {
        inputs_add(STANDARD_INPUT_PATH);
        return read_to_end(file, STANDARD_INPUT, "standard input", error);
    }
    if (!file_status(path, &status) || !status_is(&status, S_IFIFO))
        return mapped_file_init(file, path, error);
    int descriptor = file_open(path, UV_FS_O_RDONLY);
    if (descriptor < 0)
        return file_failure(error, "read", path);
    bool whole = read_to_end(file, descriptor, path, error);
    descriptor_close(descriptor);
    return whole;
}

void mapped_file_deinit(MappedFile *file)
{
    if (file->mapping)
        mapping_destroy(file->mapping);
    buffer_deinit(&file->copy);
    *file = (MappedFile){0};
}

void mapped_file_snapshot(MappedFile *file)
{
    if (file->mapping)
        system_copy_in_place(file->bytes);
}

bool file_exists(const char *path)
{
    uv_stat_t status;
    return file_status(path, &status);
}

bool file_is_executable(const char *path)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    return uv_succeeded(uv_fs_access(NULL, &request, system_path(&arena, path), X_OK, NULL));
}

bool file_is_regular(const char *path)
{
    uv_stat_t status;
    return file_status(path, &status) && status_is(&status, S_IFREG);
}

bool file_is_folder(const char *path)
{
    uv_stat_t status;
    return file_status(path, &status) && status_is(&status, S_IFDIR);
}

bool file_is_link(const char *path)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    return uv_succeeded(uv_fs_lstat(NULL, &request, system_path(&arena, path), NULL)) &&
           status_is(&request.statbuf, S_IFLNK);
}

size_t file_size(const char *path)
{
    uv_stat_t status;
    return file_status(path, &status) ? (size_t)status.st_size : 0;
}

bool file_same(const char *path, const char *other)
{
    uv_stat_t first, second;
    return file_status(path, &first) && file_status(other, &second) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool file_remove(const char *path, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(uv_fs_req_cleanup) uv_fs_t request;
    return uv_succeeded(uv_fs_unlink(NULL, &request, system_path(&arena, path), NULL)) ||
           errno == ENOENT || file_failure(error, "remove", path);
}

bool file_read_lines(const char *path, Arena *arena, Paths *lines, Error *error)
{
    CLEANUP(line_reader_deinit) LineReader reader = {0};
    if (!line_reader_init(&reader, path, error))
        return false;
    for (Span line; line_reader_next(&reader, &line, error);)
        if ((line = text_trim(line)).size)
            VECTOR_PUSH(lines, arena_string(arena, line));
    return !reader.has_failed;
}

FILE *file_open_to_append(const char *path)
{
    int descriptor = file_open(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_APPEND);
    return descriptor < 0 ? NULL : fdopen(descriptor, "ab");
}

bool file_write(const char *path, Span bytes, Error *error)
{
    CLEANUP(output_deinit) Output output = {0};
    return output_init(&output, (Destination){.path = path}, error) &&
           output_write(&output, bytes, error) && output_commit(&output, error);
}
