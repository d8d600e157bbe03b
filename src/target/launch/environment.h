/* The environment in which a program is launched, and finding programs in it. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

/* Each item is NAME=VALUE, and a null follows the last. It borrows them. */
typedef VECTOR(const char *) Environment;

/* Starts from ilk's own environment, and applies `changes`: a null-terminated list, or null. */
void environment_init(Environment *environment, const char *const *changes);

/* NAME=VALUE sets a variable, and NAME removes it. */
void environment_change(Environment *environment, const char *change);

/* NAME=ITEMS adds to a semicolon-separated list. */
void environment_extend(Environment *environment, Arena *arena, const char *addition);

/* Null if it is not set. */
const char *environment_get(const Environment *environment, const char *name);

/* The variables that keep debuggers out if they are 0, up to a null. */
extern const char *const debugging_switches[];

MUST_CHECK bool environment_allows_debugging(const Environment *environment, Error *error);

/* The path of a program as a shell would find it, or null. `dotnet` may also be any that host/
 * finds. */
const char *environment_find(const Environment *environment, Arena *arena, const char *name);
