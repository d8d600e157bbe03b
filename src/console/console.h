/* The debugger's prompt, with gdb's habits. It reads lines on the calling thread and has the
 * control thread carry out each. */
#pragma once

#include "base/error.h"
#include "base/vector.h"

/* One -ex or -x. */
typedef struct StartupAction {
    bool is_script;
    const char *text; /* A command, or the script's path. */
} StartupAction;

typedef VECTOR(StartupAction) StartupActions;

typedef struct ConsoleOptions {
    const char *program;
    const char *const *arguments; /* Up to a null. */
    StartupActions actions;
    bool batch; /* End after the actions, without a prompt. */
} ConsoleOptions;

/* Prints its own errors. Returns false if the program cannot be read, or if in batch mode any
 * command failed. */
MUST_CHECK bool console_run(const ConsoleOptions *options);
