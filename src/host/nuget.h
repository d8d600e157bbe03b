/* Where NuGet keeps the packages that it has fetched: its global packages folder. */
#pragma once

#include "os/file.h"

/* Appends the folders to search for something that was built in `folder` or above it. That is the
 * one in NUGET_PACKAGES alone, or else the user's default and then the one that a NuGet.Config
 * names. The default stays in the list since an assembly need not have been built where it lies. If
 * `folder` is null, only the user's and the machine's NuGet.Config count. */
void nuget_package_folders(const char *folder, Arena *arena, Paths *folders);

/* The folder that has a package's versions, whose name is in lower case. */
const char *nuget_package_in(const char *packages_folder, const char *name, Arena *arena);
