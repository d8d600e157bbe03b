#include "os/posix/attributes.h"

#include <copyfile.h>
#include <errno.h>
#include <fcntl.h>

#include "os/system.h"

bool copy_extended_attributes(AttributeCopier *copier, const char *model, int file)
{
    (void)copier;
    CLEANUP(descriptor_release) int source = open(model, O_RDONLY | O_CLOEXEC);
    return source >= 0 &&
           (fcopyfile(source, file, NULL, COPYFILE_ACL | COPYFILE_XATTR) == 0 || errno == ENOTSUP);
}
