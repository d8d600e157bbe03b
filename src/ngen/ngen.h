/* Precompiling assemblies in place with Microsoft's crossgen2, and undoing that.
 *
 * Both do all of their work aside before they replace the first file, so one that fails has changed
 * nothing. At every moment each assembly is whole, and each precompiled one has its original. */
#pragma once

#include "os/file.h"

typedef enum NgenChoice {
    NGEN_AS_ATTRIBUTE_SAYS,
    NGEN_DEBUGGABLE,
    NGEN_OPTIMISED,
} NgenChoice;

typedef struct NgenRequest {
    Paths paths; /* Assemblies or apphosts. */
    bool with_dependencies;
    NgenChoice choice;
    const char *crossgen; /* Null to take it from NuGet. */
    const Notices *notices;
} NgenRequest;

/* How an image was compiled. */
typedef struct NgenRecipe {
    uint32_t major_version;
    bool is_debuggable;
} NgenRecipe;

typedef enum NgenResult {
    NGEN_PRECOMPILED,
    NGEN_UP_TO_DATE,
    NGEN_PASSED_OVER,
    NGEN_RESTORED,
    NGEN_NOT_INSTALLED,
    NGEN_SUPERSEDED, /* Replaced or deleted since it was precompiled, so its original was stale. */
} NgenResult;

typedef struct NgenOutcome {
    const char *path;
    NgenResult result;
    NgenRecipe recipe;  /* For the first two results. */
    const char *reason; /* For the kind of code, or for passing over. */
} NgenOutcome;

/* What became of each file. A zeroed one is empty and ready. */
typedef struct NgenReport {
    VECTOR(NgenOutcome) outcomes;
    Arena arena;
} NgenReport;

void ngen_report_deinit(NgenReport *report);

MUST_CHECK bool ngen_install(const NgenRequest *request, NgenReport *report, Error *error);
MUST_CHECK bool ngen_uninstall(const NgenRequest *request, NgenReport *report, Error *error);
