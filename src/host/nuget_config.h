/* The one setting that ilk reads from a NuGet.Config:
 *
 *     <configuration><config><add key="globalPackagesFolder" value="packages" /></config>…
 */
#pragma once

#include "base/arena.h"

/* Says whether the file decides the matter, so that the files after it do not count. `folder` is
 * then the folder's path, or null if <clear /> has brought back the default. */
bool nuget_config_sets_packages_folder(const char *path, Arena *arena, const char **folder);
