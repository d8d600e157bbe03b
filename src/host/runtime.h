/* The .NET that a program runs on: the first installation that has every shared framework that its
 * runtimeconfig.json asks for, and the version of each that the host would take there. */
#pragma once

#include "host/installation.h"
#include "host/runtime_config.h"

/* The name of each runtime package is this prefix, followed by its platform. */
#define RUNTIME_PACKAGES "microsoft.netcore.app.runtime."

/* The `dotnet` with which to start the assembly at `program`. If no installation can run it, or
 * `program` is null, that is the first one's, which will explain what is missing. Null if there is
 * no installation. */
const char *runtime_dotnet_for(const char *program, HostVariables variables, Arena *arena);

/* Appends the folders of the program's shared frameworks. A self-contained program has none. For a
 * library, or a program that cannot run here, they are the nearest version of each framework that
 * is installed. */
void runtime_frameworks(const char *program, Arena *arena, Paths *folders);

/* Fails if the runtimeconfig.json is at fault, or asks for what is not installed. */
MUST_CHECK bool runtime_major_version(const char *program, uint32_t *major, Error *error);

/* The folder of the newest version of a shared framework within `range` of `wanted`; or null. */
const char *runtime_newest_framework(const Installation *installation, const char *name,
                                     Version wanted, VersionRange range, Arena *arena);

/* Appends each folder that may hold a runtime's native libraries: those of every installed runtime,
 * and of the packages from which self-contained apps are published. Only ilk's own user and
 * environment decide which these are, since the debugger loads code from them. */
void runtime_list_native_folders(Arena *arena, Paths *folders);
