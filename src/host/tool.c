#include "host/tool.h"

#include "host/installation.h"

/* The first error, without the place that MSBuild puts before it; or else the first line. */
static Span complaint(Span output)
{
    const Span marks[] = {SPAN("error "), SPAN("Error: "), SPAN("Unhandled exception")};
    size_t start = output.size;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        start = MINIMUM(start, span_search(output, marks[i]));
    Span rest = span_trim(start < output.size ? span_skip(output, start) : output);
    return span_trim(span_split(&rest, '\n'));
}

bool tool_run(const char *const *words, const char *folder, Cancellation cancellation,
              Buffer *output, Error *error)
{
    Error ending;
    if (process_run(words, folder, cancellation, output, &ending))
        return true;
    Span line = complaint(buffer_span(output));
    return FAIL(error, "%s%s%.*s", ending.message, line.size ? ": " : "", SPAN_ARGS(line));
}

const char *tool_find_sdk(Arena *arena, Error *error)
{
    const char *host = installation_dotnet_with_sdk(arena);
    if (!host)
        error_format(error, "there is no .NET SDK in DOTNET_ROOT or on PATH");
    return host;
}
