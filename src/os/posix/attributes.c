#include "os/posix/attributes.h"

#include <sys/stat.h>
#include <unistd.h>

/* Whether the members of the file's group may do something else with it than others may. */
static bool group_matters(const struct stat *status)
{
    return (status->st_mode & (S_ISGID | S_IRWXG)) >> 3 != (status->st_mode & S_IRWXO);
}

/* Some file systems give all files one owner, and refuse even a change to that same one. */
static bool copy_owner(const struct stat *model, int file)
{
    struct stat own;
    if (fstat(file, &own) != 0)
        return false;
    return (own.st_uid == model->st_uid || fchown(file, model->st_uid, (gid_t)-1) == 0) &&
           (own.st_gid == model->st_gid || fchown(file, (uid_t)-1, model->st_gid) == 0 ||
            !group_matters(model));
}

static bool copy_mode(const struct stat *model, int file)
{
    struct stat own;
    return fstat(file, &own) == 0 &&
           (own.st_mode == model->st_mode || fchmod(file, model->st_mode & ~S_IFMT) == 0);
}

bool attributes_copy(AttributeCopier *copier, const char *model, int file)
{
    struct stat status;
    bool has_model = lstat(model, &status) == 0 && S_ISREG(status.st_mode);
    copier->refused = !has_model                                       ? NULL
                      : !copy_owner(&status, file)                     ? "owner and group"
                      : !copy_extended_attributes(copier, model, file) ? "extended attributes"
                      : !copy_mode(&status, file)                      ? "mode"
                                                                       : NULL;
    return !copier->refused;
}
