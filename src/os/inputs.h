/* The files that this process has read, which no output may then replace.
 *
 * os/file.h and os/line_reader.h add each file that they open. A file is known by its device
 * and inode, so under any of its names. Any thread may call these. */
#pragma once

#include "base/error.h"

#define STANDARD_INPUT_PATH "/dev/stdin"

/* Call it for a file that is read in another way, or by a program that we run. Only an existing
 * regular file is added. */
void inputs_add(const char *path);

/* The path by which the file was read, or null. It lasts as long as the process. */
const char *inputs_find(const char *path);

/* Fails if the file at `output` has been read. */
MUST_CHECK bool inputs_check_output(const char *output, Error *error);
