/* The NuGet package that holds crossgen2. */
#pragma once

#include "os/workspace.h"

/* The folder of the newest one for a major version in NuGet's cache. If there is none, `dotnet
 * restore` gets it, with the settings that apply in the Workspace's folder. Null on a failure. */
const char *package_folder(uint32_t major, Workspace *workspace, const Notices *notices,
                           Error *error);
