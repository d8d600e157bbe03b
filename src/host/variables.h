/* The environment variables that steer the search for .NET. */
#pragma once

#include "base/arena.h"
#include "base/span.h"

/* Strings of the form NAME=VALUE, with a null after the last: the environment of a program that is
 * about to start. */
typedef const char *const *HostVariables;

/* As HostVariables, the environment of ilk itself. */
#define OWN_VARIABLES NULL

/* Empty if it is not set; the .NET host makes no difference between the two either. */
const char *host_variable(HostVariables variables, const char *name);

/* Replaces a %NAME% at the start of a path with that variable's value. */
const char *host_expand(HostVariables variables, Arena *arena, const char *path);
