/* What the fuzz targets and their two drivers share. */
#pragma once

#include "analysis/references/references.h"
#include "base/error.h"

#define TARGET(name, function) void function(Span input);
#include "targets.def"

/* Takes --target=NAME, --fixtures=FOLDER and --every-variant from a command line, and passes over
 * all else. It exits if the call is at fault. */
void harness_start(char **arguments);

/* The value of the argument that starts with `prefix`; or null. */
const char *harness_argument(char **arguments, const char *prefix);

/* Gives one input to the target, in the sandbox. */
void harness_run(Span input);

/* Reports a finding, and aborts. */
_Noreturn void finding(const char *format, ...) PRINTF_LIKE(1);

/* Returns `succeeded`. A failure must have filled in the error, which was empty before. */
bool explained(bool succeeded, const Error *error);

/* Whether to try the input in the way with this index, of `count` ways. Its hash picks one of them,
 * so an input needs no header, and a finding can be given to ilk as it is. */
bool variant_is_chosen(size_t index, size_t count);

#define VARIANTS_EACH(index, count)                      \
    for (size_t index = 0; (index) < (count); (index)++) \
        if (variant_is_chosen(index, count))

extern const Notices ignored_notices;

/* The path of a file or a folder among the fixtures. It lasts for the run. */
const char *fixture_path(const char *name);

/* A new one, with the libraries that the seeds refer to. */
References *fixture_references(void);
