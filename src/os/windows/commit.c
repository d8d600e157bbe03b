/* These functions fail with errno set. */
#include "os/commit.h"

#include <errno.h>

#include "os/file.h"
#include "os/held_signals.h"
#include "os/windows/win32.h"

/* A virus scanner or an indexer holds a new file open for a moment. */
enum {
    TRIES = 10,
    RETRY_MILLISECONDS = 50,
    LARGEST_DESCRIPTOR = 1 << 16,
};

static bool link_own_file(Arena *arena, const NewFile *file)
{
    HANDLE handle = handle_of_descriptor(file->descriptor);
    DWORD room = GetFinalPathNameByHandleW(handle, NULL, 0, 0);
    wchar_t *path = ARENA_NEW(arena, wchar_t, room + 1);
    return room && GetFinalPathNameByHandleW(handle, path, room, 0) &&
           CreateHardLinkW(wide_path(arena, file->staged), path, NULL);
}

static bool stage_by_copy(NewFile *file)
{
    Error ignored;
    if (!file_exists(file->folder) && !(file->made_folder = folder_create(file->folder, &ignored)))
        return false;
    int copy = file_open(file->staged, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL);
    file->is_staged = copy >= 0;
    bool is_whole = file->is_staged && new_file_copy_to(file, copy);
    return file->is_staged && descriptor_close(copy) && is_whole;
}

/* ReplaceFileW sees to this where the model is the file that is replaced. */
static bool copy_access_list(Arena *arena, const NewFile *file)
{
    const char *model = file->destination.model;
    void *descriptor = arena_allocate(arena, LARGEST_DESCRIPTOR, 1);
    return !GetFileSecurityW(wide_path(arena, model), DACL_SECURITY_INFORMATION, descriptor,
                             LARGEST_DESCRIPTOR, &(DWORD){0}) ||
           win32_succeeded(SetFileSecurityW(wide_path(arena, file->staged),
                                            DACL_SECURITY_INFORMATION, descriptor));
}

/* The staged file must not be open when it takes its place. */
static bool stage(Arena *arena, NewFile *file)
{
    file->is_staged = file->has_own_descriptor && link_own_file(arena, file);
    bool is_staged = file->is_staged || stage_by_copy(file);
    if (is_staged && file->has_own_descriptor)
        descriptor_release(&file->descriptor);
    return is_staged && (file->destination.model == file->target || copy_access_list(arena, file));
}

static bool move(Arena *arena, const char *from, const char *to)
{
    return win32_succeeded(
        MoveFileExW(wide_path(arena, from), wide_path(arena, to), MOVEFILE_REPLACE_EXISTING));
}

/* An assembly that a program has loaded could be renamed, but not then be deleted. */
static bool may_write(const char *path)
{
    CLEANUP(handle_close) HANDLE file = open_shared(path, GENERIC_WRITE | DELETE, OPEN_EXISTING, 0);
    return file;
}

static bool try_to_place(Arena *arena, NewFile *file)
{
    if (file_is_link(file->target))
        file->is_retired = move(arena, file->target, file->retired);
    if (!file_exists(file->target))
        return move(arena, file->staged, file->target);
    bool is_replaced =
        may_write(file->target) &&
        win32_succeeded(ReplaceFileW(wide_path(arena, file->target), wide_path(arena, file->staged),
                                     wide_path(arena, file->retired), 0, NULL, NULL));
    int failure = errno;
    file->is_retired = file_exists(file->retired);
    errno = failure;
    return is_replaced;
}

static bool place(Arena *arena, NewFile *file)
{
    for (int left = TRIES; !try_to_place(arena, file); Sleep(RETRY_MILLISECONDS))
        if (errno != EBUSY || !--left)
            return false;
    return file->is_placed = true;
}

static bool stage_and_place(Arena *arena, Commit *commit)
{
    for (size_t i = 0; i < commit->count; i++) {
        commit->current = &commit->files[i];
        if (!stage(arena, &commit->files[i]))
            return false;
    }
    for (size_t i = commit->count; i-- > 0;) {
        commit->current = &commit->files[i];
        if (!place(arena, &commit->files[i]))
            return false;
    }
    return true;
}

/* If the old file cannot be put back, it stays under its hidden name. */
static void undo(Arena *arena, const NewFile *file)
{
    if (file->is_staged && !file->is_placed)
        DeleteFileW(wide_path(arena, file->staged));
    if (file->is_retired)
        move(arena, file->retired, file->target);
    else if (file->is_placed)
        DeleteFileW(wide_path(arena, file->target));
    if (file->made_folder)
        RemoveDirectoryW(wide_path(arena, file->folder));
}

int system_commit(Commit *commit)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(held_signals_deinit) HeldSignals held = {0};
    held_signals_init(&held);
    CLEANUP(descriptor_release) int lock = commit->lock ? lock_by_file(commit->lock) : 0;
    if (lock < 0)
        return errno;
    int failure = stage_and_place(&arena, commit) ? 0 : errno ? errno : EIO;
    for (size_t i = commit->count; i-- > 0;) {
        if (failure)
            undo(&arena, &commit->files[i]);
        else if (commit->files[i].is_retired)
            DeleteFileW(wide_path(&arena, commit->files[i].retired));
    }
    return failure;
}
