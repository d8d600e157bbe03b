/* Where the assemblies of a module's target framework are on this machine: in reference packs,
 * which the SDK has or NuGet has fetched, and in the installed runtimes. */
#pragma once

#include "host/framework.h"
#include "host/runtime_config.h"

typedef struct FrameworkFolder {
    const char *path;
    bool is_runtime; /* Else it is a pack, which has only what is public. */
} FrameworkFolder;

/* Ready for use when zeroed. Its text is in the arena that packs_find was given. */
typedef struct Packs {
    VECTOR(FrameworkFolder) folders; /* In the order in which to search them. */
    bool has_base, has_runtime;      /* The base framework in any form, and as a runtime. */
    const char *missing_add_on;      /* The name of one that is needed and not found; or null. */
} Packs;

void packs_deinit(Packs *packs);

/* The framework of the module at `path`: the one that its clues state, or else the one in its
 * runtimeconfig.json, in its deps.json, or of its core library. */
Framework packs_target(const FrameworkClues *clues, const RuntimeConfig *config, const char *path);

/* Finds the folders of that very version for the module at `path`, in the first installation that
 * has it. An unnamed framework gets the newest runtime. */
void packs_find(Packs *packs, const Framework *target, const FrameworkClues *clues,
                const RuntimeConfig *config, const char *path, Arena *arena);
