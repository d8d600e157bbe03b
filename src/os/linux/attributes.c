#include "os/linux/attributes.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/span.h"

#define ACCESS_LIST "system.posix_acl_access"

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

static bool copy_attribute(AttributeCopier *copier, const char *model, int file, const char *name)
{
    ssize_t size = getxattr(model, name, copier->value, sizeof copier->value);
    return size >= 0 && fsetxattr(file, name, copier->value, (size_t)size, 0) == 0;
}

/* The system's policy has the last word on the attributes named "security.". Two of those vouch
 * for the old contents, and would be wrong for the new. */
static bool copy_listed_attribute(AttributeCopier *copier, const char *model, int file, Span name)
{
    return span_is(name, ACCESS_LIST) || span_is(name, "security.ima") ||
           span_is(name, "security.evm") ||
           copy_attribute(copier, model, file, (const char *)name.data) ||
           span_starts_with(name, SPAN("security."));
}

/* The access list goes last, since it may take away our right to set the others. If the model has
 * none, the new file must not keep the one that it inherited from its folder. */
static bool copy_extended_attributes(AttributeCopier *copier, const char *model, int file)
{
    ssize_t size = listxattr(model, copier->names, sizeof copier->names);
    if (size < 0)
        return errno == ENOTSUP || errno == ENOSYS;
    for (Span rest = span_make(copier->names, (size_t)size); rest.size;)
        if (!copy_listed_attribute(copier, model, file, span_split(&rest, 0)))
            return false;
    if (getxattr(model, ACCESS_LIST, NULL, 0) > 0)
        return copy_attribute(copier, model, file, ACCESS_LIST);
    return fgetxattr(file, ACCESS_LIST, NULL, 0) <= 0 || fremovexattr(file, ACCESS_LIST) == 0;
}

static bool copy_mode(const struct stat *model, int file)
{
    struct stat own;
    return fstat(file, &own) == 0 &&
           (own.st_mode == model->st_mode || fchmod(file, model->st_mode & ALLPERMS) == 0);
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
