/* Having the SDK fetch a package into NuGet's cache. */
#pragma once

#include "os/process.h"
#include "os/workspace.h"

typedef struct PackageRequest {
    const char *name;
    const char *versions;    /* As in a PackageReference, such as "8.*-*" or "[8.0.15]". */
    const char *description; /* For the user. */
    Cancellation cancellation;
} PackageRequest;

/* Runs `dotnet restore`, with the settings that apply in the Workspace's folder. */
MUST_CHECK bool package_restore(PackageRequest request, Workspace *workspace,
                                const Notices *notices, Error *error);

/* As package_restore, with the user's own settings. */
MUST_CHECK bool package_restore_for_user(PackageRequest request, const Notices *notices,
                                         Error *error);

/* The same, for the package of one runtime version, such as "8.0.15". runtime_list_native_folders
 * then lists it. */
MUST_CHECK bool runtime_package_restore(Span version, const Notices *notices, Error *error);
