/* The packages that precompiling needs, from NuGet's cache or else from the feeds. Each function
 * gives the folder of the newest one of a major version of .NET, or null on a failure. */
#pragma once

#include "os/workspace.h"

/* The crossgen2 that runs on this platform. */
const char *crossgen_package_folder(uint32_t major, Workspace *workspace, const Notices *notices,
                                    Error *error);

/* The runtime and the framework for a platform, such as "win-x64". */
const char *runtime_package_folder(const char *platform, uint32_t major, Workspace *workspace,
                                   const Notices *notices, Error *error);
