#include "host/semantic_version.h"

#include "base/path.h"

SemanticVersion semantic_version_of(Span text)
{
    Span rest = span_split(&text, '+');
    Span number = span_split(&rest, '-');
    return (SemanticVersion){version_of(number), rest};
}

static bool is_number(Span text)
{
    size_t digits = 0;
    while (isdigit(span_at(text, digits)))
        digits++;
    return digits && digits == text.size;
}

/* Numbers come before words. They have no leading zeros, so the longer is the greater. */
static int compare_identifiers(Span a, Span b)
{
    if (is_number(a) != is_number(b))
        return is_number(a) ? -1 : 1;
    return is_number(a) && a.size != b.size ? COMPARE(a.size, b.size) : span_compare(a, b);
}

int semantic_version_compare(SemanticVersion a, SemanticVersion b)
{
    if (a.number != b.number)
        return COMPARE(a.number, b.number);
    if (!a.prerelease.size || !b.prerelease.size)
        return COMPARE(!a.prerelease.size, !b.prerelease.size);
    int order = 0;
    while (!order && a.prerelease.size && b.prerelease.size)
        order = compare_identifiers(span_split(&a.prerelease, '.'), span_split(&b.prerelease, '.'));
    return order ? order : COMPARE(a.prerelease.size, b.prerelease.size);
}

static bool is_whole_version(Span text)
{
    Span without_build = span_split(&text, '+');
    Span rest = span_split(&without_build, '-');
    Span major = span_split(&rest, '.');
    Span minor = span_split(&rest, '.');
    return is_number(major) && is_number(minor) && is_number(rest);
}

static int compare_folders(const void *a, const void *b)
{
    return semantic_version_compare(((const VersionFolder *)a)->version,
                                    ((const VersionFolder *)b)->version);
}

void version_folders_list(const char *parent, const char *marker, Arena *arena,
                          VersionFolders *folders)
{
    CLEANUP(vector_deinit) Paths entries = {0};
    folder_list(parent, arena, &entries);
    VECTOR_EACH (entry, &entries) {
        Span name = path_name(span_of(*entry));
        if (is_whole_version(name) &&
            (!marker || file_exists(arena_format(arena, "%s/%s", *entry, marker))))
            VECTOR_PUSH(folders, (VersionFolder){*entry, semantic_version_of(name)});
    }
    VECTOR_SORT(folders, compare_folders);
}

bool version_is_within(Version version, Version wanted, VersionRange range)
{
    return (range >= RANGE_MAJOR || version_major(version) == version_major(wanted)) &&
           (range >= RANGE_MINOR || version_minor(version) == version_minor(wanted)) &&
           (range >= RANGE_PATCH || version_patch(version) == version_patch(wanted));
}

const char *version_folder_newest(const char *parent, const char *marker, Version wanted,
                                  VersionRange range, Arena *arena)
{
    CLEANUP(vector_deinit) VersionFolders folders = {0};
    version_folders_list(parent, marker, arena, &folders);
    const char *release = NULL, *prerelease = NULL;
    VECTOR_EACH (folder, &folders)
        if (version_is_within(folder->version.number, wanted, range))
            *(folder->version.prerelease.size ? &prerelease : &release) = folder->path;
    return release ? release : prerelease;
}
