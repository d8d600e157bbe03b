/* The debugger's prompt, with gdb's habits. It reads lines on the calling thread and has the
 * control thread carry out each. */
#pragma once

#include "base/error.h"
#include "debug/session/settings.h"
#include "debug/workers/worker_main.h"

extern const WorkerFace prompt_worker_face;

/* One -ex or -x. */
typedef struct StartupAction {
    bool is_script;
    const char *text; /* A command, or the script's path. */
} StartupAction;

typedef VECTOR(StartupAction) StartupActions;

typedef struct ConsoleOptions {
    LaunchOptions launch; /* Without its environment. It has no path if there is none. */
    uint32_t process_id;  /* To attach to; or zero. */
    VECTOR(const char *) environment;
    const char *environment_file, *profile; /* The command line has put these into the above. */
    bool ignores_profiles;
    VECTOR(const char *) path_rules; /* FROM=TO. */
    bool steps_into_all_code;
    ExactMode exact;
    ModuleList no_precompiled, no_optimize;
    StartupActions actions;
    bool is_full_screen;
    bool batch; /* End after the actions, without a prompt. */
} ConsoleOptions;

/* Prints its own errors. Returns false if the program cannot be read or attached to, or if in batch
 * mode any command failed. */
MUST_CHECK bool console_run(const ConsoleOptions *options);

/* Prints the processes that can be attached to. */
void console_list_processes(void);
