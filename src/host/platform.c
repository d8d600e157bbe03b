#include "host/platform.h"

#include "base/macros.h"

/* Linux has a name for each distribution, so the other systems are the shorter list. */
static const char *system_named(Span identifier)
{
    static const struct {
        const char *prefix, *system;
    } others[] = {{"win", "windows"}, {"osx", "osx"},   {"maccatalyst", "maccatalyst"},
                  {"ios", "ios"},     {"tvos", "tvos"}, {"freebsd", "freebsd"}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (span_starts_with(identifier, span_of(others[i].prefix)))
            return others[i].system;
    return "linux";
}

Platform platform_named(Span identifier)
{
    const Span own = SPAN(ILK_PLATFORM);
    bool is_general = !identifier.size || span_is(identifier, "any") || span_is(identifier, "unix");
    Span whole = span_find(identifier, '-') < identifier.size ? identifier : own;
    return (Platform){system_named(is_general ? own : identifier),
                      span_skip(whole, span_find_last(whole, '-') + 1)};
}

const char *platform_identifier(Platform platform, Arena *arena)
{
    const char *system = strcmp(platform.system, "windows") == 0 ? "win" : platform.system;
    return arena_format(arena, "%s-%.*s", system, SPAN_ARGS(platform.architecture));
}
