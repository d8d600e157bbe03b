#include "os/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/unicode.h"
#include "os/inputs.h"
#include "os/line_reader.h"
#include "os/output.h"
#include "os/stream.h"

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
    return FAIL(error, "cannot %s %s: %s%s", action, path, strerror(errno),
                errno == ENOENT ? hidden_flaw(span_of(path)) : "");
}

/* It lives on the heap, since a MappedFile may be moved. */
typedef struct Mapping {
    struct Mapping *next, **link;
    Span bytes;
    char path[];
} Mapping;

static Mapping *mappings;
static pthread_mutex_t mappings_lock = PTHREAD_MUTEX_INITIALIZER;

static Mapping *mapping_create(Span bytes, const char *path)
{
    size_t size = strlen(path) + 1;
    Mapping *mapping = memory_allocate(1, sizeof *mapping + size);
    memcpy(mapping->path, path, size);
    mapping->bytes = bytes;
    pthread_mutex_lock(&mappings_lock);
    mapping->link = &mappings;
    mapping->next = mappings;
    if (mappings)
        mappings->link = &mapping->next;
    mappings = mapping;
    pthread_mutex_unlock(&mappings_lock);
    return mapping;
}

static void mapping_destroy(Mapping *mapping)
{
    pthread_mutex_lock(&mappings_lock);
    *mapping->link = mapping->next;
    if (mapping->next)
        mapping->next->link = mapping->link;
    pthread_mutex_unlock(&mappings_lock);
    munmap((void *)mapping->bytes.data, mapping->bytes.size);
    free(mapping);
}

const char *mapped_file_path_at(const void *address)
{
    pthread_mutex_lock(&mappings_lock);
    const Mapping *mapping = mappings;
    while (mapping && !span_reaches(mapping->bytes, address))
        mapping = mapping->next;
    pthread_mutex_unlock(&mappings_lock);
    return mapping ? mapping->path : NULL;
}

static bool check_regular(const struct stat *status, const char *path, Error *error)
{
    return S_ISREG(status->st_mode) ||
           FAIL(error, "cannot read %s: it is %s", path,
                S_ISDIR(status->st_mode) ? "a folder" : "not a regular file");
}

static bool map_descriptor(MappedFile *file, int descriptor, const char *path, Error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return file_failure(error, "read", path);
    if (!check_regular(&status, path, error))
        return false;
    if (status.st_size == 0)
        return true;
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED)
        return file_failure(error, "read", path);
    file->bytes = span_make(data, (size_t)status.st_size);
    file->mapping = mapping_create(file->bytes, path);
    return true;
}

bool mapped_file_peek(MappedFile *file, const char *path, Error *error)
{
    *file = (MappedFile){0};
    /* Merely to open a device can set it going. */
    struct stat status;
    if (stat(path, &status) == 0 && !check_regular(&status, path, error))
        return false;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return file_failure(error, "read", path);
    bool mapped = map_descriptor(file, descriptor, path, error);
    close(descriptor);
    return mapped;
}

bool mapped_file_init(MappedFile *file, const char *path, Error *error)
{
    inputs_add(path);
    return mapped_file_peek(file, path, error);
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
    if (strcmp(path, STANDARD_STREAM) == 0) {
        inputs_add(STANDARD_INPUT_PATH);
        return read_to_end(file, STDIN_FILENO, "standard input", error);
    }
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
    if (file->mapping)
        mapping_destroy(file->mapping);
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

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

size_t file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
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

bool folder_create_all(const char *path, Error *error)
{
    if (file_is_folder(path))
        return true;
    CLEANUP(arena_deinit) Arena arena = {0};
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));)
        if (!folder_create(arena_string(&arena, span_make(path, (size_t)(slash - path))), error))
            return false;
    return folder_create(path, error) &&
           (file_is_folder(path) || FAIL(error, "cannot write in %s: it is not a folder", path));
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

bool file_write(const char *path, Span bytes, Error *error)
{
    CLEANUP(output_deinit) Output output = {0};
    return output_init(&output, (Destination){.path = path}, error) &&
           output_write(&output, bytes, error) && output_commit(&output, error);
}
