/* Versions in the order of Semantic Versioning 2.0, which the .NET host and NuGet both use, and the
 * folders that are named after them. */
#pragma once

#include "format/metadata/version.h"
#include "os/file.h"

typedef struct SemanticVersion {
    Version number;  /* Major, minor and patch, as those of a release. */
    Span prerelease; /* "rc.1" in 9.0.0-rc.1; empty for a release. It borrows from the text. */
} SemanticVersion;

/* A part that is missing is zero. */
SemanticVersion semantic_version_of(Span text);

/* As strcmp. */
int semantic_version_compare(SemanticVersion a, SemanticVersion b);

typedef struct VersionFolder {
    const char *path;
    SemanticVersion version;
} VersionFolder;

typedef VECTOR(VersionFolder) VersionFolders;

/* Fills an empty list with the folders in `parent` whose names are whole versions, the oldest
 * first. Unless `marker` is null, a folder counts only if it has a file of that name, which tells a
 * complete one from what an installer left behind. */
void version_folders_list(const char *parent, const char *marker, Arena *arena,
                          VersionFolders *folders);

/* How much of a version may differ from the one that is asked for. */
typedef enum VersionRange {
    RANGE_EXACT,
    RANGE_PATCH,
    RANGE_MINOR,
    RANGE_MAJOR,
} VersionRange;

/* Whether two versions agree in the parts that `range` holds fixed. It ignores prereleases. */
bool version_is_within(Version version, Version wanted, VersionRange range);

/* Of such folders within `range` of `wanted`, the newest release, or else the newest prerelease; or
 * null. */
const char *version_folder_newest(const char *parent, const char *marker, Version wanted,
                                  VersionRange range, Arena *arena);
