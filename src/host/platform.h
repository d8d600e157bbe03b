/* Platforms, as .NET names them in runtime identifiers such as "win-x64". */
#pragma once

#include "base/arena.h"

/* The two parts that decide whether native code can load. */
typedef struct Platform {
    const char
        *system; /* As crossgen2 and ReadyToRun images name it: "linux", "windows" or "osx". */
    Span architecture; /* Such as "x64". */
} Platform;

/* What an identifier leaves out is as on this machine. So an empty one gives ilk's own platform. */
Platform platform_named(Span identifier);

static inline Platform platform_own(void)
{
    return platform_named(SPAN(ILK_PLATFORM));
}

static inline bool platform_equal(Platform platform, Platform other)
{
    return strcmp(platform.system, other.system) == 0 &&
           span_equal(platform.architecture, other.architecture);
}

/* The portable identifier, such as "win-arm64". */
const char *platform_identifier(Platform platform, Arena *arena);
