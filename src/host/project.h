/* Building what the user names in place of a program: a project, its folder, or one C# file. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct BuiltProject {
    const char *assembly;
    const char *folder;   /* Where `dotnet run` would start it; null for the current one. */
    const char *profiles; /* Where its launchSettings.json would be. */
} BuiltProject;

bool path_is_project(const char *path);

/* A project with several target frameworks is built for the first. */
MUST_CHECK bool project_build(const char *path, Arena *arena, const Notices *notices,
                              BuiltProject *built, Error *error);
