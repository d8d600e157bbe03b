/* Private to os/ and target/launch/: what the portable files of os/ share, and what each system's
 * folder must supply to them because libuv does not. A function that fails sets errno. */
#pragma once

#include <uv.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "os/terminal.h"

/* libuv.c. Every request is made without a loop or a callback, so it is done when it returns. */

/* Takes the result of a request. If that ran out of memory, the process ends. */
bool uv_succeeded(int result);

/* Follows links. */
bool file_status(const char *path, uv_stat_t *status);

/* `kind` is one of S_IFREG and its like. */
static inline bool status_is(const uv_stat_t *status, unsigned kind)
{
    return (status->st_mode & S_IFMT) == kind;
}

/* `flags` are libuv's. Gives a descriptor, or -1. */
int file_open(const char *path, int flags);
bool descriptor_close(int descriptor);

/* What each system supplies. */

int system_errno_of(int uv_error);

/* As strerror, in words that make sense on this system. */
const char *system_error_text(int number);

/* The form of a path that libuv must be given. */
const char *system_path(Arena *arena, const char *path);

/* Whether the path means a device by its name alone, as NUL does on Windows. */
bool system_names_device(const char *path);

/* As path_from_root, which os/real_path.h describes. */
const char *system_path_from_root(Arena *arena, const char *path);

/* For CLEANUP too. It closes the descriptor and leaves -1, and accepts that and a zeroed field. */
void descriptor_release(int *descriptor);

/* As stream_read and stream_write, which os/stream.h describes. */
MUST_CHECK bool descriptor_read(int descriptor, Buffer *bytes);
MUST_CHECK bool descriptor_write(int descriptor, Span bytes);

/* Gives a descriptor that no other program inherits, or -1. */
int system_duplicate(int descriptor);

/* Waits until no other process holds the folder. Gives a descriptor that holds it until it is
 * closed or the process dies; or -1. */
int system_lock_folder(const char *folder);

/* Maps a file to be read, or reads it where a mapping would keep others from replacing it. `size`
 * is not zero. Null on failure. */
const uint8_t *system_map(int descriptor, size_t size);
void system_unmap(Span mapped);

/* Puts a private copy of a mapped file at the same address, if there is memory for it. */
void system_copy_in_place(Span mapped);

/* As uv_thread_create, for a thread that the terminal's signals do not reach. */
int system_start_background_thread(uv_thread_t *thread, uv_thread_cb run, void *argument);

/* Moves a new thread off the caller's processor. In a virtual machine the system may otherwise take
 * tens of milliseconds to give it an idle one. The thread is free to move again afterwards. */
void system_spread_thread(uv_thread_t thread);
