/* What launchSettings.json and an environment file say about how to start a program. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

#define LAUNCH_PROFILES "Properties/launchSettings.json"

/* Each is NAME=VALUE, or NAME to remove it. A later one overrides an earlier one. */
typedef VECTOR(const char *) VariableChanges;

/* Appends a profile's variables, and gives its arguments, which end with a null. Without a `name`,
 * it takes the first that starts the project, and there need be no such profile or file. */
MUST_CHECK bool launch_profile_read(const char *path, const char *name, Arena *arena,
                                    VariableChanges *variables, const char *const **arguments,
                                    Error *error);

/* A file of NAME=VALUE lines, as `envFile` names. */
MUST_CHECK bool environment_file_read(const char *path, Arena *arena, VariableChanges *variables,
                                      Error *error);
