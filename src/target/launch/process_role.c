#include "target/launch/process_role.h"

#include "base/path.h"
#include "os/file.h"

/* A version of the SDK has dotnet.dll at its top, and a restored package has this file. */
static bool is_in_sdk_or_package(Arena *arena, Span path)
{
    while (path_folder_size(path) > path_root_size(path)) {
        path.size = path_folder_size(path) - 1;
        if (file_exists(arena_format(arena, "%.*s/dotnet.dll", SPAN_ARGS(path))) ||
            file_exists(arena_format(arena, "%.*s/.nupkg.metadata", SPAN_ARGS(path))))
            return true;
    }
    return false;
}

ProcessRole process_role(ProcessId process, bool is_the_command)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    Span entry = span_of(process_program(&arena, process));
    if (entry.size && (is_the_command || span_is(path_stem(entry), "testhost") ||
                       !is_in_sdk_or_package(&arena, entry)))
        return ROLE_USER_CODE;
    return span_starts_with(path_name(entry), SPAN("VBCSCompiler")) ? ROLE_BUILD_SERVER
                                                                    : ROLE_BUILD_TOOL;
}
