/* For the Windows folders: the system's headers, its UTF-16 text, and its errors. */
#pragma once

#include "os/system.h"

#include <stdlib.h>
#include <windows.h>

/* Bytes that are not UTF-8 become U+FFFD. */
wchar_t *wide_text(Arena *arena, const char *text);

/* The first takes `count` units, and the second those up to a zero. */
const char *narrow_units(Arena *arena, const wchar_t *units, size_t count);
const char *narrow_text(Arena *arena, const wchar_t *text);

/* As system_path, for the system's own functions. */
const wchar_t *wide_path(Arena *arena, const char *path);

/* Gives `succeeded`. If that is false, it first sets errno from the thread's last error. */
bool win32_succeeded(bool succeeded);

/* The system's own sentence for the thread's last error. */
const char *win32_last_error(Arena *arena);

/* Some functions give null for a failure, and others INVALID_HANDLE_VALUE. */
static inline bool handle_is_open(HANDLE handle)
{
    return handle && handle != INVALID_HANDLE_VALUE;
}

/* For CLEANUP too. It accepts one that is not open, and leaves null. */
void handle_close(HANDLE *handle);

HANDLE handle_of_descriptor(int descriptor);

/* As descriptor_read and descriptor_write. `handle_read_some` gives zero at the end of the stream,
 * with errno zero, and on a failure. */
size_t handle_read_some(HANDLE handle, bool is_overlapped, void *bytes, size_t room);
MUST_CHECK bool handle_write(HANDLE handle, bool is_overlapped, Span bytes);

/* Opens a file that others may still read, write, rename and delete. */
HANDLE open_shared(const char *path, DWORD access, DWORD disposition, DWORD flags);

/* Waits until nobody else holds the file, and gives a descriptor that holds it; or -1. The file is
 * deleted when that is closed. */
int lock_by_file(const char *path);
