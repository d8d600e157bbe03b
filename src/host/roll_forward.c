#include "host/roll_forward.h"

bool roll_forward_parse(Span name, RollForward *policy)
{
    static const struct {
        const char *name;
        VersionRange range;
        bool takes_latest;
    } policies[] = {
        {"Disable", RANGE_EXACT, false}, {"LatestPatch", RANGE_PATCH, false},
        {"Minor", RANGE_MINOR, false},   {"LatestMinor", RANGE_MINOR, true},
        {"Major", RANGE_MAJOR, false},   {"LatestMajor", RANGE_MAJOR, true},
    };
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        if (span_equal_in_any_case(name, span_of(policies[i].name))) {
            policy->range = policies[i].range;
            policy->takes_latest = policies[i].takes_latest;
            return true;
        }
    }
    return false;
}

bool framework_reference_allows(const FrameworkReference *reference, SemanticVersion version)
{
    RollForward policy = reference->policy;
    int order = semantic_version_compare(version, reference->version);
    if (order <= 0 || policy.range == RANGE_EXACT)
        return order == 0;
    bool stays_on_patch = policy.range == RANGE_PATCH && policy.skips_patches;
    return version_is_within(version.number, reference->version.number,
                             stays_on_patch ? RANGE_EXACT : policy.range);
}

/* The host takes the lowest version that will do, and then the latest patch of that. It does not
 * move on from a prerelease to a patch. */
static const VersionFolder *choose_among(const FrameworkReference *reference,
                                         const VersionFolders *installed, bool only_releases)
{
    RollForward policy = reference->policy;
    const VersionFolder *chosen = NULL;
    bool takes_patches = false;
    VECTOR_EACH (each, installed) {
        if ((only_releases && each->version.prerelease.size) ||
            !framework_reference_allows(reference, each->version))
            continue;
        if (!chosen)
            takes_patches = !policy.skips_patches && !each->version.prerelease.size;
        if (!chosen || (policy.takes_latest && policy.range > RANGE_PATCH) ||
            (takes_patches &&
             version_is_within(each->version.number, chosen->version.number, RANGE_PATCH)))
            chosen = each;
    }
    return chosen;
}

const VersionFolder *roll_forward_choose(const FrameworkReference *reference,
                                         const VersionFolders *installed)
{
    const VersionFolder *release =
        reference->prefers_release ? choose_among(reference, installed, true) : NULL;
    return release ? release : choose_among(reference, installed, false);
}
