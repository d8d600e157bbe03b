#include "os/shared_library.h"

#include <dlfcn.h>

/* libuv binds lazily, which would turn a missing import from an error into a crash. */
SharedLibrary *shared_library_load(const char *path, Error *error)
{
    SharedLibrary *library = dlopen(path, RTLD_LAZY);
    if (!library)
        error_format(error, "%s", dlerror());
    return library;
}

void *shared_library_symbol(SharedLibrary *library, const char *name)
{
    return dlsym(library, name);
}
