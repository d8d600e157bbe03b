#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/stream.h"
#include "base/unicode.h"

bool file_failure(Error *error, const char *action, const char *path)
{
    return FAIL(error, "cannot %s %s: %s", action, path, strerror(errno));
}

static bool map_descriptor(MappedFile *file, int descriptor, const char *path, Error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return file_failure(error, "read", path);
    if (!S_ISREG(status.st_mode))
        return FAIL(error, "cannot read %s: it is %s", path,
                    S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    if (status.st_size == 0)
        return true;
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED)
        return file_failure(error, "read", path);
    file->bytes = span_make(data, (size_t)status.st_size);
    return true;
}

bool mapped_file_init(MappedFile *file, const char *path, Error *error)
{
    *file = (MappedFile){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return file_failure(error, "read", path);
    bool mapped = map_descriptor(file, descriptor, path, error);
    close(descriptor);
    return mapped;
}

static bool read_to_end(MappedFile *file, int descriptor, const char *path, Error *error)
{
    while (stream_read(descriptor, &file->copy))
        continue;
    file->bytes = buffer_span(&file->copy);
    return !errno || file_failure(error, "read", path);
}

bool mapped_file_init_input(MappedFile *file, const char *path, Error *error)
{
    *file = (MappedFile){0};
    struct stat status;
    if (strcmp(path, STANDARD_STREAM) == 0)
        return read_to_end(file, STDIN_FILENO, "standard input", error);
    if (stat(path, &status) != 0 || !S_ISFIFO(status.st_mode))
        return mapped_file_init(file, path, error);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return file_failure(error, "read", path);
    bool whole = read_to_end(file, descriptor, path, error);
    close(descriptor);
    return whole;
}

void mapped_file_deinit(MappedFile *file)
{
    if (file->bytes.size && !file->copy.data)
        munmap((void *)file->bytes.data, file->bytes.size);
    buffer_deinit(&file->copy);
    *file = (MappedFile){0};
}

void mapped_file_snapshot(MappedFile *file)
{
    Span bytes = file->bytes;
    if (!bytes.data || file->copy.data)
        return;
    void *copy = mmap(NULL, bytes.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy != MAP_FAILED)
        mremap(memcpy(copy, bytes.data, bytes.size), bytes.size, bytes.size,
               MREMAP_FIXED | MREMAP_MAYMOVE, bytes.data);
}

bool file_read_lines(const char *path, Arena *arena, Paths *lines, Error *error)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    CLEANUP(buffer_deinit) Buffer converted = {0};
    if (!mapped_file_init_input(&file, path, error))
        return false;
    for (Span rest = text_without_mark(file.bytes, &converted); rest.size;) {
        Span line = span_split(&rest, '\n');
        line.size -= span_ends_with(line, SPAN("\r"));
        if (line.size)
            VECTOR_PUSH(lines, arena_string(arena, line));
    }
    return true;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_same(const char *path, const char *other)
{
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool file_remove(const char *path, Error *error)
{
    return unlink(path) == 0 || errno == ENOENT || file_failure(error, "remove", path);
}

bool folder_create(const char *path, Error *error)
{
    return mkdir(path, 0777) == 0 || errno == EEXIST || file_failure(error, "create", path);
}

int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool folder_list(const char *folder, Arena *arena, Paths *paths)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    size_t first = paths->count;
    const char *separator = span_ends_with(span_of(folder), SPAN("/")) ? "" : "/";
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            VECTOR_PUSH(paths, arena_format(arena, "%s%s%s", folder, separator, entry->d_name));
    closedir(listing);
    if (paths->count > first)
        vector_sort(paths->items + first, paths->count - first, sizeof *paths->items,
                    compare_paths);
    return true;
}

/* The temporary file stands beside the file that a symbolic link leads to, and takes its mode. */
static int open_temporary(Output *output, const struct stat *existing)
{
    char resolved[PATH_MAX];
    const char *target = existing && realpath(output->path, resolved) ? resolved : output->path;
    output->target = arena_string(&output->arena, span_of(target));
    const char *temporary = arena_format(&output->arena, "%s.%d.tmp", target, (int)getpid());
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW,
                          existing ? existing->st_mode & 0777 : 0666);
    if (descriptor >= 0)
        output->temporary = temporary;
    return descriptor;
}

bool output_init(Output *output, const char *path, Error *error)
{
    *output = (Output){0};
    if (path && strcmp(path, STANDARD_STREAM) == 0)
        path = NULL;
    output->path = arena_string(&output->arena, span_of(path ? path : "standard output"));
    struct stat status;
    int descriptor;
    if (!path)
        descriptor = dup(STDOUT_FILENO);
    else if (stat(path, &status) != 0)
        descriptor = open_temporary(output, NULL);
    else if (S_ISREG(status.st_mode))
        descriptor = open_temporary(output, &status);
    else
        descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return file_failure(error, "write", output->path);
    output->descriptor = descriptor;
    return true;
}

void output_deinit(Output *output)
{
    if (output->descriptor)
        close(output->descriptor);
    if (output->temporary)
        unlink(output->temporary);
    arena_deinit(&output->arena);
    *output = (Output){0};
}

bool output_write(Output *output, Span bytes, Error *error)
{
    return stream_write(output->descriptor, bytes) || file_failure(error, "write", output->path);
}

bool output_commit(Output *output, Error *error)
{
    int closed = close(output->descriptor);
    output->descriptor = 0;
    if (closed != 0 || (output->temporary && rename(output->temporary, output->target) != 0))
        return file_failure(error, "write", output->path);
    output->temporary = NULL;
    return true;
}

bool file_write(const char *path, Span bytes, Error *error)
{
    CLEANUP(output_deinit) Output output = {0};
    return output_init(&output, path, error) && output_write(&output, bytes, error) &&
           output_commit(&output, error);
}
