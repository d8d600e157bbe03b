/* Microsoft's compiler for ReadyToRun images. */
#pragma once

#include "ngen/ngen.h"
#include "os/workspace.h"

/* A zeroed Crossgen has not been found yet. Its paths belong to the Workspace that it was found
 * with. */
typedef struct Crossgen {
    uint32_t major_version;
    const char *host; /* Runs the program, if that is a .dll; or else null. */
    const char *program;
} Crossgen;

/* Takes the crossgen2 that the request names, or else NuGet's. */
MUST_CHECK bool crossgen_find(Crossgen *crossgen, uint32_t major_version,
                              const NgenRequest *request, Workspace *workspace, Error *error);

/* Its paths are absolute. */
typedef struct CrossgenJob {
    const char *input, *output;
    Paths references; /* Of those with one name, the first counts. */
    bool is_debuggable;
} CrossgenJob;

MUST_CHECK bool crossgen_compile(const Crossgen *crossgen, const CrossgenJob *job, Error *error);
