#include "console/trace_file.h"

#include <errno.h>

#include "base/path.h"
#include "format/pe/overwriting.h"
#include "host/deployment.h"
#include "host/runtime_config.h"
#include "os/inputs.h"
#include "os/real_path.h"
#include "os/stream.h"

/* Refuses an output path that would overwrite one of the program's files. The program has not read
 * them all yet, so they are also recognised by kind. */
static bool check_not_of_program(const TraceOptions *options, Error *error)
{
    const char *output = options->output;
    inputs_add(options->launch.path);
    for (const char *const *argument = options->launch.arguments; *argument; argument++)
        inputs_add(*argument);
    if (!inputs_check_output(output, error) || !check_text_may_replace(output, error))
        return false;
    CLEANUP(arena_deinit) Arena arena = {0};
    Span path = span_of(path_absolute(&arena, output));
    bool is_for_host =
        span_ends_with(path, SPAN(RUNTIME_CONFIG)) || span_ends_with(path, SPAN(DEPENDENCIES));
    return !is_for_host || !file_exists(output) ||
           FAIL(error, "cannot write %s: that would replace a program's settings by text", output);
}

/* A file that is there is emptied only once the program has started. */
bool trace_file_init(TraceFile *file, const TraceOptions *options, Error *error)
{
    *file = (TraceFile){.options = options};
    if (options->output && strcmp(options->output, STANDARD_STREAM) != 0 &&
        !check_not_of_program(options, error))
        return false;
    file->stream = !options->output ? stderr
                   : strcmp(options->output, STANDARD_STREAM) == 0
                       ? stdout
                       : file_open_to_append(options->output);
    return file->stream || FAIL(error, "cannot write %s: %s", options->output, strerror(errno));
}

static bool has_own_stream(const TraceFile *file)
{
    return file->stream && file->stream != stderr && file->stream != stdout;
}

void trace_file_deinit(TraceFile *file)
{
    if (has_own_stream(file))
        fclose(file->stream);
}

static void drop_earlier_contents(TraceFile *file)
{
    if (!file->count && has_own_stream(file) && !stdio_truncate(file->stream))
        file->failure = errno;
}

void trace_file_add(TraceFile *file, Span line)
{
    drop_earlier_contents(file);
    if (fprintf(file->stream, "%.*s\n", SPAN_ARGS(line)) < 0 || fflush(file->stream) != 0)
        file->failure = errno;
    file->count++;
}

bool trace_file_is_done(const TraceFile *file)
{
    return file->failure || (file->options->limit && file->count >= file->options->limit);
}

bool trace_file_finish(TraceFile *file, Error *error)
{
    drop_earlier_contents(file);
    return !file->failure || FAIL(error, "cannot write the trace: %s", strerror(file->failure));
}
