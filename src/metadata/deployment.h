/* Where the `dotnet` host would look for a program's assemblies, going by the JSON files beside it.
 * Such a file that is missing or damaged names nothing. */
#pragma once

#include "base/file.h"

/* Appends each place where an assembly of the program's deps.json may be. */
void deployment_assets(const char *program, Arena *arena, Paths *files);

/* Appends the folders of the shared frameworks that its runtimeconfig.json asks for; without that,
 * the newest version of each one that is installed. */
void deployment_frameworks(const char *program, Arena *arena, Paths *folders);
