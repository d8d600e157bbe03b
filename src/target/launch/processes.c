/* The functions of processes.h that are the same on every system. */
#include "target/launch/processes.h"

#include "base/path.h"

bool process_await_end(ProcessKey process, uint32_t milliseconds)
{
    for (Deadline deadline = deadline_in(milliseconds);
         process_is_alive(process) && deadline_remaining(deadline);)
        wait_for(NEVER_READY, 1);
    return !process_is_alive(process);
}

/* In `dotnet [exec] [--OPTION VALUE]... App.dll`. A command of the SDK gives an empty name. */
static Span assembly_argument(Span arguments)
{
    span_split(&arguments, '\0');
    Span word = span_split(&arguments, '\0');
    if (span_is(word, "exec"))
        word = span_split(&arguments, '\0');
    for (; span_starts_with(word, SPAN("--")); word = span_split(&arguments, '\0'))
        span_split(&arguments, '\0');
    return span_ends_with(word, SPAN(".dll")) || span_ends_with(word, SPAN(".exe")) ? word
                                                                                    : (Span){0};
}

static bool is_dotnet(Arena *arena, const char *executable)
{
    return path_equal(path_name(span_of(executable)),
                      span_of(arena_format(arena, "dotnet%s", this_system.program_suffix)));
}

const char *process_program(Arena *arena, ProcessId id)
{
    const char *executable = process_executable(arena, id);
    if (executable && is_dotnet(arena, executable))
        return arena_string(arena, assembly_argument(process_arguments(arena, id)));
    return executable ? executable : "";
}

const char *process_command_line(Arena *arena, ProcessId id)
{
    CLEANUP(buffer_deinit) Buffer command = {0};
    for (Span words = process_arguments(arena, id); words.size;) {
        buffer_text(&command, command.size ? " " : "");
        buffer_add(&command, span_split(&words, '\0'));
    }
    return command.size ? arena_string(arena, buffer_span(&command)) : "";
}
