/* Which installed version of a shared framework the .NET host takes for the one that an app names.
 * The rules are in dotnet/runtime, docs/design/features/framework-version-resolution.md. */
#pragma once

#include "host/semantic_version.h"

typedef struct RollForward {
    VersionRange range;
    bool takes_latest;  /* The highest version in the range, instead of the lowest that will do. */
    bool skips_patches; /* "applyPatches": false. */
} RollForward;

/* Sets the policy from a name such as "LatestMinor", in any case. It fails for any other name. */
MUST_CHECK bool roll_forward_parse(Span name, RollForward *policy);

/* A request for a shared framework, from an app or from another framework. */
typedef struct FrameworkReference {
    const char *name, *version_text;
    SemanticVersion version;
    RollForward policy;
    bool prefers_release; /* A prerelease is taken only if no release will do. */
} FrameworkReference;

/* Whether the reference can roll forward to this version. */
bool framework_reference_allows(const FrameworkReference *reference, SemanticVersion version);

/* `installed` has the oldest first. Null if none will do. */
const VersionFolder *roll_forward_choose(const FrameworkReference *reference,
                                         const VersionFolders *installed);
