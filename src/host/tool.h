/* Running one of .NET's own tools. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "os/process.h"

/* As process_run, but a failure also quotes the line of the output that best explains it. */
MUST_CHECK bool tool_run(const char *const *words, const char *folder, Cancellation cancellation,
                         Buffer *output, Error *error);

/* The `dotnet` that has an SDK; or null on a failure. */
const char *tool_find_sdk(Arena *arena, Error *error);
