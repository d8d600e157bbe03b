/* Precompiles assemblies in place with Microsoft's crossgen2, and undoes that.
 *
 * Install and uninstall prepare everything before they replace the first file, so a failure changes
 * nothing. At every moment each assembly is intact, and each precompiled assembly has its
 * original. */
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
    const char *platform; /* A runtime identifier. Null for that of the app, or else this one. */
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
    NgenRecipe recipe;          /* For NGEN_PRECOMPILED and NGEN_UP_TO_DATE. */
    const char *other_platform; /* Null if the code is for this one. */
    const char *reason;         /* Why this kind of code was chosen, or why the file was skipped. */
} NgenOutcome;

/* What happened to each file. A zeroed report is empty and ready. */
typedef struct NgenReport {
    VECTOR(NgenOutcome) outcomes;
    Arena arena;
} NgenReport;

void ngen_report_deinit(NgenReport *report);

MUST_CHECK bool ngen_install(const NgenRequest *request, NgenReport *report, Error *error);
MUST_CHECK bool ngen_uninstall(const NgenRequest *request, NgenReport *report, Error *error);
