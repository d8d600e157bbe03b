/* What this program was started with: its arguments and its environment, both in UTF-8. */
#pragma once

#include "base/span.h"

/* Each `main` calls this first. It prepares the standard streams, and gives the arguments after the
 * program's name, up to a null. */
const char **program_start(int count, char **words);

/* Each is NAME=VALUE, and a null follows the last. */
const char *const *program_variables(void);

/* Null if it is not set. */
const char *program_variable(const char *name);

/* The value in NAME=VALUE if that has the name, by this system's rule for case; or else null. */
const char *assignment_value(const char *variable, Span name);
