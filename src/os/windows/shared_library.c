#include "os/shared_library.h"

#include "os/windows/win32.h"

/* What the library needs is sought beside it and in the system, and never in the current folder. */
SharedLibrary *shared_library_load(const char *path, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    HMODULE library =
        LoadLibraryExW(wide_path(&arena, path), NULL,
                       LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (!library)
        error_format(error, "%s: %s", path, win32_last_error(&arena));
    return (SharedLibrary *)library;
}

void *shared_library_symbol(SharedLibrary *library, const char *name)
{
    return (void *)GetProcAddress((HMODULE)library, name);
}
