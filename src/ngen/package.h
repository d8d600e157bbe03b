/* The NuGet package that holds crossgen2. */
#pragma once

#include "os/workspace.h"

/* The folder of the newest crossgen2 package for a major version in NuGet's cache. If there is
 * none, `dotnet restore` fetches it, with the settings of the Workspace's folder. Null on
 * failure. */
const char *package_folder(uint32_t major, Workspace *workspace, const Notices *notices,
                           Error *error);
