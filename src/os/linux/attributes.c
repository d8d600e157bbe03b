#include "os/posix/attributes.h"

#include <errno.h>
#include <sys/xattr.h>

#include "base/span.h"

#define ACCESS_LIST "system.posix_acl_access"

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
bool copy_extended_attributes(AttributeCopier *copier, const char *model, int file)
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
