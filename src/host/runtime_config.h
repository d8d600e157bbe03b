/* What a runtimeconfig.json asks for: an app's, or that of a framework which builds on another. */
#pragma once

#include "host/roll_forward.h"
#include "host/variables.h"

#define RUNTIME_CONFIG ".runtimeconfig.json"

/* Every other shared framework builds on this one. */
#define BASE_FRAMEWORK "Microsoft.NETCore.App"

enum {
    MOST_FRAMEWORKS = 64 /* Any more are ignored, since each has its folders listed. */
};

typedef VECTOR(FrameworkReference) FrameworkReferences;

/* Asks for nothing when zeroed. */
typedef struct RuntimeConfig {
    FrameworkReferences frameworks; /* With the policy that holds once the variables are applied. */
    Version version;                /* Of the base framework, or else of the first. */
    bool says_latest_major;         /* The file itself has that policy for this framework. */
    bool is_self_contained;
} RuntimeConfig;

/* Reads the file beside the assembly at `program`, with its text in `arena`. It fails if the file
 * is missing or the host would refuse it, and `config` then has whatever could be read. */
MUST_CHECK bool runtime_config_init(RuntimeConfig *config, const char *program,
                                    HostVariables variables, Arena *arena, Error *error);

/* The same in ilk's own environment, for a caller that can do without the file. */
RuntimeConfig runtime_config_or_empty(const char *program, Arena *arena);
void runtime_config_deinit(RuntimeConfig *config);
