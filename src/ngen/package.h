/* The NuGet package that holds crossgen2. */
#pragma once

#include "base/staging.h"

/* The folder of the newest one for a major version in NuGet's cache. If there is none, `dotnet
 * restore` gets it, with the settings that apply in the Staging's folder. Null on a failure. */
const char *package_folder(uint32_t major, Staging *staging, const Notices *notices, Error *error);
