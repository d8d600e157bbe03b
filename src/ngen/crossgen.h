/* Microsoft's compiler for ReadyToRun images. */
#pragma once

#include "host/platform.h"
#include "ngen/ngen.h"
#include "os/workspace.h"

/* A zeroed Crossgen has not been found yet. Its paths belong to the Workspace given to
 * crossgen_find. */
typedef struct Crossgen {
    uint32_t major_version;
    const char *host; /* The `dotnet` that runs `program`, if that is a .dll; otherwise null. */
    const char *program;
} Crossgen;

/* Takes the crossgen2 that the request names, or else NuGet's. */
MUST_CHECK bool crossgen_find(Crossgen *crossgen, uint32_t major_version,
                              const NgenRequest *request, Workspace *workspace, Error *error);

/* All paths in a job are absolute. */
typedef struct CrossgenJob {
    const char *input, *output;
    Paths references; /* Of references with the same name, the first wins. */
    Platform platform;
    bool is_debuggable;
} CrossgenJob;

MUST_CHECK bool crossgen_compile(const Crossgen *crossgen, const CrossgenJob *job, Error *error);
