/* The switches by which a program's environment and its runtimeconfig.json decide what code the
 * runtime makes. They are read from the process, so they hold after an attach too. */
#pragma once

#include "debug/session/session.h"

typedef enum SwitchName {
    SWITCH_PRECOMPILED,
    SWITCH_TIERS,
    SWITCH_QUICK_JIT,
    SWITCH_QUICK_LOOPS,
    SWITCH_MIN_OPTS,
} SwitchName;

/* The texts last until the program runs again, and are null if the switch was not set. */
typedef struct Switch {
    bool is_on;
    const char *setting; /* `DOTNET_ReadyToRun=0`. */
    const char *place;   /* `the environment`, or the name of the file. */
} Switch;

Switch switch_read(Session *session, SwitchName name);

/* The switch is on if the environment's ReadyToRun exclusion list names this module. */
Switch switch_of_exclusion(Session *session, const DebugModule *module);

/* The largest default thread stack size that is configured; or zero. */
uint64_t switch_of_stack_size(Session *session);

/* What to add to a new process's environment for --no-precompiled; see TargetLaunch. */
const char *switch_for_no_precompiled(Arena *arena, ModuleList modules);

/* Appends the settings that are present and look like such switches, but that this runtime
 * ignores. */
void switches_list_idle(Session *session, const DebugModule *module, Words *settings);
