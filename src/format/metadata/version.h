/* The versions of frameworks and packages, as numbers that compare in the right order. */
#pragma once

#include "base/span.h"

/* From the top, 16 bits each: major, minor, patch, and then 1 for a release or 0 for a preview. */
typedef uint64_t Version;

/* Reads "8.0.15" or "9.0.0-rc.1". A part that is missing is zero. */
Version version_of(Span text);

/* The version of a release, not a preview. Each part must fit in 16 bits. */
static inline Version version_make(uint32_t major, uint32_t minor, uint32_t patch)
{
    return (Version)major << 48 | (Version)minor << 32 | (Version)patch << 16 | 1;
}

static inline uint32_t version_major(Version version)
{
    return (uint32_t)(version >> 48);
}

static inline uint32_t version_minor(Version version)
{
    return (uint16_t)(version >> 32);
}

static inline uint32_t version_patch(Version version)
{
    return (uint16_t)(version >> 16);
}
