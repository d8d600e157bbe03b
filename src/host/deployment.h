/* A program's own assemblies and packages, as the deps.json beside it lists them. A file that is
 * missing or damaged lists nothing. */
#pragma once

#include "os/file.h"

#define DEPENDENCIES ".deps.json"

/* Appends each place where an assembly of the program's deps.json may be. */
void deployment_assets(const char *program, Arena *arena, Paths *files);

/* Appends the libraries that are deployed with the program, some perhaps twice: those of its
 * deps.json, less satellites and a runtime of its own; without that, every .dll beside it. */
void deployment_libraries(const char *program, Arena *arena, Paths *files);

/* The runtime identifier that it was built for, such as "win-x64"; empty if it is portable. */
Span deployment_platform(const char *program, Arena *arena);

/* The framework that it was built for, such as ".NETCoreApp,Version=v8.0"; or empty. */
Span deployment_target(const char *program, Arena *arena);
