#include "target/launch/launch.h"

#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/path.h"
#include "host/runtime.h"
#include "os/file.h"
#include "os/real_path.h"
#include "target/launch/diagnostic_port.h"
#include "target/launch/process_role.h"
#include "target/launch/supervisor.h"

enum {
    ENDING_MILLISECONDS = 5000,
    LARGEST_PIPE = 1 << 20,
    DEEPEST_ANCESTRY = 256,
};

/* Without this the runtime does not know the IL offset of a frame in a DynamicMethod. */
#define MAPS_DYNAMIC_METHODS "DOTNET_TrackDynamicMethodDebugInfo"

struct Launch {
    Supervisor supervisor;
    DiagnosticPort *port;
    ImageLog image_log;
    Stream input;
    Stream input_reader; /* Kept open, so that writing never raises SIGPIPE. */
    Stream outputs[CAPTURED_STREAM_COUNT];
    VECTOR(ProcessKey) programs; /* Those with the user's code that have arrived. */
    bool has_ended;
    Buffer text;
    Arena arena;
};

/* Starting. */

static void streams_close(Stream (*streams)[STANDARD_STREAM_COUNT])
{
    for (size_t i = 0; i < STANDARD_STREAM_COUNT; i++)
        stream_close(&(*streams)[i]);
}

static bool open_captures(Launch *launch, bool takes_input, Stream streams[STANDARD_STREAM_COUNT],
                          Error *error)
{
    if (!takes_input)
        streams[0] = stream_open_null();
    else if (!stream_open_feed(&streams[0], &launch->input, error))
        return false;
    for (size_t i = 0; i < CAPTURED_STREAM_COUNT; i++)
        if (!stream_open_pipe(&launch->outputs[i], &streams[i + 1], error))
            return false;
    return true;
}

static const char **command_line(Arena *arena, const LaunchOptions *options, Hosting hosting)
{
    size_t count = 0, first = hosting == HOSTED_BY_DOTNET;
    while (options->arguments && options->arguments[count])
        count++;
    const char **words = ARENA_NEW(arena, const char *, first + 1 + count + 1);
    words[0] = "dotnet";
    words[first] = hosting == HOSTED_BELOW ? options->path : path_from_root(arena, options->path);
    for (size_t i = 0; i < count; i++)
        words[first + 1 + i] = options->arguments[i];
    return words;
}

static bool start_supervisor(Launch *launch, const LaunchOptions *options,
                             SupervisedCommand command, Error *error)
{
    CLEANUP(streams_close) Stream captures[STANDARD_STREAM_COUNT] = {0};
    command.folder = options->folder;
    command.streams = options->captures_output ? captures : options->streams;
    command.other_end_of_input = options->other_end_of_input;
    command.shares_process_group = options->takes_interrupts;
    command.image_log = &launch->image_log;
    if ((options->captures_output &&
         !open_captures(launch, options->takes_input, captures, error)) ||
        !supervisor_init(&launch->supervisor, &command, error))
        return false;
    launch->input_reader = captures[STANDARD_INPUT];
    captures[STANDARD_INPUT] = (Stream){0};
    return true;
}

static bool start_followed(Launch *launch, const LaunchOptions *options, SupervisedCommand command,
                           Environment *environment, Error *error)
{
    CLEANUP(listener_deinit) Listener listener = {0};
    if (!listener_init(&listener, error))
        return false;
    diagnostic_port_announce(&listener, environment, &launch->arena);
    command.environment = environment->items;
    command.listener = &listener;
    if (!start_supervisor(launch, options, command, error))
        return false;
    launch->port = diagnostic_port_create(&listener);
    listener = (Listener){0}; /* The port has its socket now, and the supervisor its file. */
    supervisor_start(&launch->supervisor);
    return true;
}

static bool start(Launch *launch, const LaunchOptions *options, Hosting hosting,
                  Environment *environment, Error *error)
{
    Arena *arena = &launch->arena;
    if (!environment_allows_debugging(environment, error))
        return false;
    if (options->folder && !file_is_folder(options->folder))
        return FAIL(error, "there is no folder %s to run in", options->folder);
    const char **words = command_line(arena, options, hosting);
    const char *path =
        hosting == HOSTED_BY_DOTNET
            ? runtime_dotnet_for(path_absolute(arena, options->path), environment->items, arena)
            : environment_find(environment, arena, words[0]);
    if (!path)
        return path_folder_size(span_of(words[0]))
                   ? FAIL(error, "%s: %s", words[0], strerror(errno))
                   : FAIL(error, "cannot find %s on PATH", words[0]);
    const char *temporary = temporary_folder(environment_get(environment, "TMPDIR"));
    if (!path_root_size(span_of(temporary)) && options->folder)
        temporary = path_in(arena, options->folder, temporary);
    SupervisedCommand command = {path, words, .temporary_folder = temporary};
    if (hosting == HOSTED_BELOW || options->follows_children)
        return start_followed(launch, options, command, environment, error);
    if (!temporary_folder_check(temporary, error))
        return false;
    image_log_request(&launch->image_log, environment, arena);
    command.environment = environment->items;
    return start_supervisor(launch, options, command, error);
}

Launch *launch_create(const LaunchOptions *options, Hosting hosting, const char *const *additions,
                      Error *error)
{
    Launch *launch = memory_allocate(1, sizeof *launch);
    *launch = (Launch){0};
    CLEANUP(vector_deinit) Environment environment = {0};
    environment_init(&environment, options->environment);
    if (!environment_get(&environment, MAPS_DYNAMIC_METHODS))
        environment_extend(&environment, &launch->arena, MAPS_DYNAMIC_METHODS "=1");
    for (; *additions; additions++)
        environment_extend(&environment, &launch->arena, *additions);
    if (start(launch, options, hosting, &environment, error))
        return launch;
    launch_destroy(launch);
    return NULL;
}

bool launch_is_followed(const Launch *launch)
{
    return launch->port;
}

uint32_t launch_process_id(const Launch *launch)
{
    return (uint32_t)launch->supervisor.program_id;
}

const char *launch_image_log_folder(const Launch *launch)
{
    return launch->image_log.folder;
}

void launch_release(Launch *launch, ProcessKey process, bool is_debugged)
{
    if (is_debugged && !launch->port)
        supervisor_start(&launch->supervisor);
    if (is_debugged && launch->port)
        supervisor_adopt(&launch->supervisor, process);
    if (launch->port)
        diagnostic_port_release(launch->port, process.id);
}

/* Includes the host's error output, which says why, and which nothing else shows if it was
 * captured. */
bool launch_explain_no_runtime(Launch *launch, Error *error)
{
    if (!wait_for(supervisor_waitable(&launch->supervisor), ENDING_MILLISECONDS))
        return FAIL(error, "the runtime did not accept a debugger in time");
    ProcessExit end = supervisor_wait(&launch->supervisor);
    Span text = span_trim(launch_take_output(launch, 1));
    return FAIL(error, "it ended with %s %d before its runtime accepted a debugger%s%.*s",
                end.signal ? "signal" : "code", end.signal ? end.signal : end.code,
                text.size ? ": " : "", SPAN_ARGS(text));
}

bool launch_give_input(Launch *launch, Span bytes, Error *error)
{
    if (!stream_is_open(launch->input))
        return FAIL(error, "the program's input has been ended");
    if (!bytes.size)
        stream_close(&launch->input);
    return !bytes.size || stream_write(launch->input, bytes) ||
           FAIL(error, "the program is not reading its input");
}

/* Events. */

void launch_list_outputs(const Launch *launch, WaitList *sources)
{
    for (size_t i = 0; i < CAPTURED_STREAM_COUNT; i++)
        wait_list_add(sources, stream_waitable(launch->outputs[i]));
}

/* Reads up to a full pipe's worth, so that it returns even if the program never stops writing. */
Span launch_take_output(Launch *launch, int stream)
{
    Stream *pipe = &launch->outputs[stream];
    launch->text.size = 0;
    while (stream_is_open(*pipe) && launch->text.size < LARGEST_PIPE &&
           is_ready(stream_waitable(*pipe)))
        if (!stream_read(*pipe, &launch->text))
            stream_close(pipe);
    return buffer_span(&launch->text);
}

void launch_list_events(const Launch *launch, WaitList *sources)
{
    if (launch->port)
        wait_list_add(sources, diagnostic_port_waitable(launch->port));
    if (!launch->has_ended)
        wait_list_add(sources, supervisor_waitable(&launch->supervisor));
}

static bool is_below_program(const Launch *launch, ProcessId id)
{
    for (int depth = 0; depth < DEEPEST_ANCESTRY && (id = process_parent(id)); depth++)
        VECTOR_EACH (program, &launch->programs)
            if (program->id == id && process_is_alive(*program))
                return true;
    return false;
}

/* The tools that lead to the user's code die with the command. Any other may be meant to live on.
 */
static LaunchEvent take_arrival(Launch *launch, ProcessId id)
{
    LaunchEvent arrival = {LAUNCH_ARRIVAL, process_key(id),
                           .is_child = is_below_program(launch, id)};
    ProcessRole role = process_role(id, id == launch->supervisor.program_id);
    if (role == ROLE_USER_CODE) {
        VECTOR_PUSH(&launch->programs, arrival.process);
        return arrival;
    }
    launch_release(launch, arrival.process, role == ROLE_BUILD_TOOL && !arrival.is_child);
    return (LaunchEvent){0};
}

LaunchEvent launch_take_event(Launch *launch)
{
    ProcessId arrived = launch->port ? diagnostic_port_take(launch->port) : 0;
    if (arrived)
        return take_arrival(launch, arrived);
    if (launch->has_ended || !is_ready(supervisor_waitable(&launch->supervisor)))
        return (LaunchEvent){0};
    launch->has_ended = true;
    return (LaunchEvent){LAUNCH_ENDED, .exit = supervisor_wait(&launch->supervisor)};
}

/* Ending. */

void launch_disown(Launch *launch, ProcessKey process)
{
    if (launch->port)
        supervisor_disown(&launch->supervisor, process);
}

void launch_terminate(const Launch *launch)
{
    if (!launch->has_ended)
        process_terminate(process_key(launch->supervisor.program_id));
}

void launch_kill(const Launch *launch)
{
    supervisor_kill(&launch->supervisor);
}

void launch_finish(Launch *launch)
{
    supervisor_spare(&launch->supervisor);
}

void launch_let_go(Launch *launch)
{
    supervisor_let_go(&launch->supervisor);
}

void launch_destroy(Launch *launch)
{
    supervisor_deinit(&launch->supervisor);
    diagnostic_port_destroy(launch->port);
    image_log_deinit(&launch->image_log);
    stream_close(&launch->input);
    stream_close(&launch->input_reader);
    for (size_t i = 0; i < CAPTURED_STREAM_COUNT; i++)
        stream_close(&launch->outputs[i]);
    vector_deinit(&launch->programs);
    buffer_deinit(&launch->text);
    arena_deinit(&launch->arena);
    free(launch);
}
