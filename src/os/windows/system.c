#include "os/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

#include "base/path.h"
#include "os/commit.h"

#define DEVICE_PREFIX "\\\\.\\"
#define VERBATIM_PREFIX "\\\\?\\"

enum {
    CHUNK_SIZE = 1 << 16,
    LONGEST_PLAIN_PATH = MAX_PATH - 20, /* With room for what libuv and the system add to it. */
    LOCK_CHECK_MILLISECONDS = 10,
    LOCK_DENIALS = 50,
    LARGEST_READ_FILE = 256 << 20,
};

int system_errno_of(int uv_error)
{
#define SAME(name)      \
    {                   \
        UV_##name, name \
    }
    static const struct {
        int in_libuv, in_c;
    } known[] = {SAME(EACCES),    SAME(EBADF),   SAME(EBUSY),  SAME(EEXIST),
                 SAME(EINVAL),    SAME(EISDIR),  SAME(EMFILE), SAME(ENAMETOOLONG),
                 SAME(ENOENT),    SAME(ENOMEM),  SAME(ENOSPC), SAME(EPIPE),
                 SAME(ENOTEMPTY), SAME(ENOTDIR), SAME(EROFS),  {UV_EPERM, EACCES}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].in_libuv == uv_error)
            return known[i].in_c;
    return EIO;
}

const char *system_error_text(int number)
{
    return number == EBUSY ? "Another program has the file open" : strerror(number);
}

const char *system_path_from_root(Arena *arena, const char *path)
{
    const wchar_t *given = wide_text(arena, path);
    DWORD room = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *full = ARENA_NEW(arena, wchar_t, room + 1);
    return narrow_text(arena, room && GetFullPathNameW(given, room, full, NULL) ? full : given);
}

/* Only a path with the verbatim prefix may be long. The system tidies no such path. */
const char *system_path(Arena *arena, const char *path)
{
    const char *full = system_path_from_root(arena, path);
    Span rest = span_of(full);
    if (rest.size <= LONGEST_PLAIN_PATH || span_starts_with(rest, SPAN(VERBATIM_PREFIX)))
        return full;
    return span_take(&rest, SPAN("\\\\"))
               ? arena_format(arena, VERBATIM_PREFIX "UNC\\%.*s", SPAN_ARGS(rest))
               : arena_format(arena, VERBATIM_PREFIX "%s", full);
}

bool system_names_device(const char *path)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    Span rest = span_of(system_path_from_root(&arena, path));
    return span_take(&rest, SPAN(DEVICE_PREFIX)) && !memchr(rest.data, '\\', rest.size);
}

/* Descriptors. */

static int descriptor_of_handle(HANDLE handle)
{
    return handle ? _open_osfhandle((intptr_t)handle, O_BINARY | O_NOINHERIT) : -1;
}

void descriptor_release(int *descriptor)
{
    if (*descriptor > 0)
        _close(*descriptor);
    *descriptor = -1;
}

int system_duplicate(int descriptor)
{
    HANDLE self = GetCurrentProcess(), copy = NULL;
    win32_succeeded(DuplicateHandle(self, handle_of_descriptor(descriptor), self, &copy, 0, false,
                                    DUPLICATE_SAME_ACCESS));
    return descriptor_of_handle(copy);
}

bool descriptor_read(int descriptor, Buffer *bytes)
{
    size_t size = handle_read_some(handle_of_descriptor(descriptor), false,
                                   buffer_extend(bytes, CHUNK_SIZE), CHUNK_SIZE);
    bytes->size -= CHUNK_SIZE - size;
    return size;
}

bool descriptor_write(int descriptor, Span bytes)
{
    return handle_write(handle_of_descriptor(descriptor), false, bytes);
}

int64_t system_read_at(int descriptor, void *bytes, size_t size, int64_t offset)
{
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD count = 0;
    bool is_read = ReadFile(handle_of_descriptor(descriptor), bytes, (DWORD)size, &count, &place);
    return win32_succeeded(is_read) ? (int64_t)count : -1;
}

int system_open_unnamed(const char *folder)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    return descriptor_of_handle(open_shared(unique_hidden_path(&arena, folder, "new"),
                                            GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                            FILE_FLAG_DELETE_ON_CLOSE));
}

/* For a moment, a lock file that is being deleted denies access. */
int lock_by_file(const char *path)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    const wchar_t *name = wide_path(&arena, path);
    for (int denials = 0;; Sleep(LOCK_CHECK_MILLISECONDS)) {
        HANDLE file = CreateFileW(name, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS,
                                  FILE_FLAG_DELETE_ON_CLOSE | FILE_ATTRIBUTE_HIDDEN, NULL);
        if (win32_succeeded(handle_is_open(file)))
            return descriptor_of_handle(file);
        denials = errno == EACCES ? denials + 1 : 0;
        if (errno != EBUSY && (!denials || denials > LOCK_DENIALS))
            return -1;
    }
}

int system_lock_folder(const char *folder)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    return lock_by_file(path_in(&arena, folder, ".ilk-folder.lock"));
}

/* Files in memory. Nobody can replace a file while it is mapped, neither a build nor ilk itself. So
 * only those that are too large to be read quickly are mapped. */

static const uint8_t *read_whole(int descriptor, size_t size)
{
    uint8_t *data = VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    errno = data ? EIO : ENOMEM;
    if (data && system_read_at(descriptor, data, size, 0) == (int64_t)size)
        return data;
    VirtualFree(data, 0, MEM_RELEASE);
    return NULL;
}

const uint8_t *system_map(int descriptor, size_t size)
{
    if (size <= LARGEST_READ_FILE)
        return read_whole(descriptor, size);
    CLEANUP(handle_close)
    HANDLE section =
        CreateFileMappingW(handle_of_descriptor(descriptor), NULL, PAGE_READONLY, 0, 0, NULL);
    const uint8_t *data = section ? MapViewOfFile(section, FILE_MAP_READ, 0, 0, size) : NULL;
    return win32_succeeded(data) ? data : NULL;
}

void system_unmap(Span mapped)
{
    if (mapped.size <= LARGEST_READ_FILE)
        VirtualFree((void *)mapped.data, 0, MEM_RELEASE);
    else
        UnmapViewOfFile(mapped.data);
}
