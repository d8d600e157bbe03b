#include "base/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/signals.h"

static int create(Replacement *file)
{
    int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    int descriptor = open(file->temporary, flags, file->mode);
    if (descriptor >= 0 || errno != ENOENT)
        return descriptor;
    file->made_folder = mkdir(file->folder, ACCESSPERMS) == 0;
    return file->made_folder || errno == EEXIST ? open(file->temporary, flags, file->mode) : -1;
}

static bool stage_companion(Replacement *file, int spool)
{
    int descriptor = create(file);
    if (descriptor < 0)
        return false;
    file->state = REPLACEMENT_IS_STAGED;
    off_t next = file->start;
    while (next < file->end && sendfile(descriptor, spool, &next, (size_t)(file->end - next)) > 0)
        continue;
    return close(descriptor) == 0 && next == file->end;
}

static bool stage_main(Replacement *file, const char *unnamed)
{
    if (*unnamed && linkat(AT_FDCWD, unnamed, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) != 0)
        return false;
    file->state = REPLACEMENT_IS_STAGED;
    return true;
}

static bool rename_into_place(Replacement *file, bool is_first_of_its_name)
{
    if (rename(file->temporary, file->target) != 0)
        return false;
    file->state = is_first_of_its_name ? REPLACEMENT_IS_ADDED : REPLACEMENT_IS_FINAL;
    return true;
}

/* Where the file system cannot exchange two files, there is no way back. */
static bool place_companion(Replacement *file)
{
    if (renameat2(AT_FDCWD, file->temporary, AT_FDCWD, file->target, RENAME_EXCHANGE) == 0) {
        file->state = REPLACEMENT_IS_EXCHANGED;
        return true;
    }
    return (errno == ENOENT || errno == EINVAL || errno == ENOSYS) &&
           rename_into_place(file, errno == ENOENT);
}

/* Gives the file at which it failed, or null. */
static const Replacement *stage_and_place(Replacements *all)
{
    VECTOR_EACH (file, &all->companions)
        if (!stage_companion(file, all->spool))
            return file;
    if (!stage_main(&all->main, all->unnamed))
        return &all->main;
    VECTOR_EACH (file, &all->companions)
        if (!place_companion(file))
            return file;
    return rename_into_place(&all->main, false) ? NULL : &all->main;
}

static void undo(const Replacement *file)
{
    if (file->state == REPLACEMENT_IS_STAGED)
        unlink(file->temporary);
    else if (file->state == REPLACEMENT_IS_EXCHANGED)
        rename(file->temporary, file->target);
    else if (file->state == REPLACEMENT_IS_ADDED)
        unlink(file->target);
    if (file->made_folder)
        rmdir(file->folder);
}

/* Gives an errno. */
static int replace_all(void *argument)
{
    Replacements *all = argument;
    const Replacement *failed = stage_and_place(all);
    if (!failed) {
        VECTOR_EACH (file, &all->companions)
            if (file->state == REPLACEMENT_IS_EXCHANGED)
                unlink(file->temporary);
        return 0;
    }
    int failure = errno ? errno : EIO;
    all->failed_path = failed->path;
    undo(&all->main);
    for (size_t i = all->companions.count; i > 0; i--)
        undo(&all->companions.items[i - 1]);
    return failure;
}

void replacements_commit(Replacements *all)
{
    all->failed_path = all->main.path;
    all->failure = run_sheltered(replace_all, all);
}
