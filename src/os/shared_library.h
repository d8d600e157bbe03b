/* Loading a native library. It stays loaded, since its threads may outlive all that uses it. */
#pragma once

#include "base/error.h"

typedef struct SharedLibrary SharedLibrary;

/* Gives null on a failure, with the loader's own words as the error. */
SharedLibrary *shared_library_load(const char *path, Error *error);

/* An export of the library; or null. */
void *shared_library_symbol(SharedLibrary *library, const char *name);
