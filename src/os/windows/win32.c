#include "os/windows/win32.h"

#include <errno.h>

enum {
    MOST_AT_ONCE = 1 << 30,
    LONGEST_MESSAGE = 512,
};

wchar_t *wide_text(Arena *arena, const char *text)
{
    int room = (int)strlen(text) + 1;
    wchar_t *units = ARENA_NEW(arena, wchar_t, (size_t)room);
    MultiByteToWideChar(CP_UTF8, 0, text, room, units, room);
    return units;
}

const char *narrow_units(Arena *arena, const wchar_t *units, size_t count)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, units, (int)count, NULL, 0, NULL, NULL);
    char *text = ARENA_NEW(arena, char, (size_t)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, units, (int)count, text, size, NULL, NULL);
    return text;
}

const char *narrow_text(Arena *arena, const wchar_t *text)
{
    return narrow_units(arena, text, wcslen(text));
}

const wchar_t *wide_path(Arena *arena, const char *path)
{
    return wide_text(arena, system_path(arena, path));
}

bool win32_succeeded(bool succeeded)
{
    if (!succeeded)
        errno = system_errno_of(uv_translate_sys_error((int)GetLastError()));
    return succeeded;
}

const char *win32_last_error(Arena *arena)
{
    wchar_t units[LONGEST_MESSAGE];
    DWORD number = GetLastError();
    DWORD count = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                 number, 0, units, LONGEST_MESSAGE, NULL);
    while (count && wcschr(L".\r\n ", units[count - 1]))
        count--;
    return count ? narrow_units(arena, units, count) : arena_format(arena, "error %lu", number);
}

void handle_close(HANDLE *handle)
{
    if (handle_is_open(*handle))
        CloseHandle(*handle);
    *handle = NULL;
}

HANDLE handle_of_descriptor(int descriptor)
{
    return uv_get_osfhandle(descriptor);
}

/* Waits for an operation that has been started, if it is not over yet. */
static bool finish(HANDLE handle, OVERLAPPED *operation, bool is_over, DWORD *size)
{
    if (!operation)
        return is_over;
    bool succeeded = (is_over || GetLastError() == ERROR_IO_PENDING) &&
                     GetOverlappedResult(handle, operation, size, true);
    DWORD failure = GetLastError();
    CloseHandle(operation->hEvent);
    SetLastError(failure);
    return succeeded;
}

static OVERLAPPED *prepare(OVERLAPPED *operation, bool is_overlapped)
{
    *operation = (OVERLAPPED){0};
    if (is_overlapped)
        operation->hEvent = CreateEventW(NULL, true, false, NULL);
    return is_overlapped ? operation : NULL;
}

static bool has_lost_peer(void)
{
    DWORD failure = GetLastError();
    return failure == ERROR_BROKEN_PIPE || failure == ERROR_NO_DATA ||
           failure == ERROR_PIPE_NOT_CONNECTED;
}

size_t handle_read_some(HANDLE handle, bool is_overlapped, void *bytes, size_t room)
{
    OVERLAPPED storage, *operation = prepare(&storage, is_overlapped);
    DWORD size = 0;
    bool is_over = ReadFile(handle, bytes, (DWORD)MINIMUM(room, MOST_AT_ONCE), &size, operation);
    if (win32_succeeded(finish(handle, operation, is_over, &size) || has_lost_peer()))
        errno = 0;
    return size;
}

bool handle_write(HANDLE handle, bool is_overlapped, Span bytes)
{
    for (DWORD size = 0; bytes.size; bytes = span_skip(bytes, size)) {
        OVERLAPPED storage, *operation = prepare(&storage, is_overlapped);
        bool is_over = WriteFile(handle, bytes.data, (DWORD)MINIMUM(bytes.size, MOST_AT_ONCE),
                                 &size, operation);
        if (!win32_succeeded(finish(handle, operation, is_over, &size))) {
            errno = has_lost_peer() ? EPIPE : errno;
            return false;
        }
        if (!size) { /* A pipe that never waits is full. */
            errno = EAGAIN;
            return false;
        }
    }
    return true;
}

HANDLE open_shared(const char *path, DWORD access, DWORD disposition, DWORD flags)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    HANDLE file = CreateFileW(wide_path(&arena, path), access,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              disposition, flags, NULL);
    return win32_succeeded(handle_is_open(file)) ? file : NULL;
}
