#include "target/cordebug/lifetime.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/channel.h"
#include "os/file.h"
#include "os/real_path.h"
#include "os/stream.h"
#include "target/cordebug/attaching.h"
#include "target/cordebug/callbacks.h"
#include "target/cordebug/detaching.h"
#include "target/cordebug/library.h"
#include "target/cordebug/process_private.h"
#include "target/launch/startup.h"

enum {
    DISCONNECT_MILLISECONDS = 5000,
    VERSION_OF_ASYNC_PREVIEW = 10,
};

ClrProcess *process_create(void)
{
    ClrProcess *process = memory_allocate(1, sizeof *process);
    *process = (ClrProcess){.executable = "", .outputs = {-1, -1}, .old_pipe = -1, .epoch = 1};
    return process;
}

static bool asks_for_runtime_async(ClrProcess *process)
{
    const char *value = process_variable(&process->arena, process->id, "DOTNET_RuntimeAsync");
    if (!value)
        value = process_variable(&process->arena, process->id, "COMPlus_RuntimeAsync");
    return value && strtoul(value, NULL, 16);
}

static void note_version(ClrProcess *process)
{
    COM_LOCAL ICorDebugProcess2 *versioned = COM_QUERY(ICorDebugProcess2, process->controller);
    uint32_t version[4] = {0};
    if (COM_SUCCEEDS(ICorDebugProcess2, GetVersion, versioned, version))
        watchdog_note_version(process->watchdog, version[0]);
    process->has_runtime_async =
        version[0] == VERSION_OF_ASYNC_PREVIEW && asks_for_runtime_async(process);
    containment_forgive_stray_reads(process->has_runtime_async);
}

bool process_connect(ClrProcess *process, pid_t id, Error *error)
{
    const char *executable = process_executable(&process->arena, id);
    process->id = id;
    process->executable = executable ? executable : "";
    process->callbacks = callbacks_create(error);
    if (process->callbacks)
        process->watchdog =
            watchdog_create(process_key(id), callbacks_channel(process->callbacks), error);
    if (!process->watchdog ||
        !debugging_library_open(id, &process->debugger, &process->runtime_address, error) ||
        !com_check(COM_CALL(ICorDebug, SetManagedHandler, process->debugger, process->callbacks),
                   "listen to the runtime", error) ||
        !connect_through_links(process, error))
        return false;
    note_version(process);
    return true;
}

/* Launching. */

static void streams_close(int (*streams)[STANDARD_STREAM_COUNT])
{
    for (size_t i = 0; i < STANDARD_STREAM_COUNT; i++)
        stream_close(&(*streams)[i]);
}

static bool open_captures(ClrProcess *process, int streams[STANDARD_STREAM_COUNT], Error *error)
{
    streams[0] = open("/dev/null", O_RDONLY | O_CLOEXEC);
    for (size_t i = 0; i < COUNT_OF(process->outputs); i++) {
        Channel pipe;
        if (!channel_init(&pipe, error))
            return false;
        process->outputs[i] = pipe.receiver;
        streams[i + 1] = pipe.sender;
    }
    return true;
}

static const char **command_line(Arena *arena, const ClrLaunch *launch)
{
    size_t count = 0, first = launch->hosting == CLR_HOSTED_BY_DOTNET;
    while (launch->command[count])
        count++;
    const char **words = ARENA_NEW(arena, const char *, first + count + 1);
    words[0] = "dotnet";
    memcpy(words + first, launch->command, count * sizeof *words);
    if (launch->hosting != CLR_HOSTED_BELOW)
        words[first] = path_from_root(arena, words[first]);
    return words;
}

static bool start_supervisor(ClrProcess *process, const ClrLaunch *launch, Command command,
                             Error *error)
{
    CLEANUP(streams_close) int captures[STANDARD_STREAM_COUNT] = {0};
    command.folder = launch->folder;
    command.streams = launch->captures_output ? captures : launch->streams;
    command.shares_process_group = launch->takes_interrupts;
    command.image_log = &process->image_log;
    return (!launch->captures_output || open_captures(process, captures, error)) &&
           supervisor_init(&process->supervisor, &command, error);
}

/* For a command that starts the program at some depth. */
static bool prepare_to_follow(ClrProcess *process, const ClrLaunch *launch, Command command,
                              Environment *environment, Error *error)
{
    CLEANUP(listener_deinit) Listener listener = {0};
    if (!listener_init(&listener, error))
        return false;
    follower_announce(&listener, environment, &process->arena);
    command.environment = environment->items;
    command.listener = &listener;
    if (!start_supervisor(process, launch, command, error))
        return false;
    process->follower = follower_create(listener.socket, error);
    listener = (Listener){0}; /* The follower has its socket now, and the supervisor its file. */
    return process->follower;
}

static bool create_program(ClrProcess *process, const ClrLaunch *launch, Error *error)
{
    CLEANUP(vector_deinit) Environment environment = {0};
    environment_init(&environment, launch->environment);
    for (const char *const *addition = launch->additions; addition && *addition; addition++)
        environment_extend(&environment, &process->arena, *addition);
    if (!environment_allows_debugging(&environment, error))
        return false;
    if (launch->folder && !file_exists(arena_format(&process->arena, "%s/.", launch->folder)))
        return FAIL(error, "there is no folder %s to run in", launch->folder);
    const char **words = command_line(&process->arena, launch);
    const char *path = environment_find(&environment, &process->arena, words[0]);
    if (!path)
        return strchr(words[0], '/') ? FAIL(error, "%s: %s", words[0], strerror(errno))
                                     : FAIL(error, "cannot find %s on PATH", words[0]);
    const char *temporary = temporary_folder(environment_get(&environment, "TMPDIR"));
    if (*temporary != '/' && launch->folder)
        temporary = arena_format(&process->arena, "%s/%s", launch->folder, temporary);
    Command command = {path, words, .temporary_folder = temporary};
    if (launch->hosting == CLR_HOSTED_BELOW)
        return prepare_to_follow(process, launch, command, &environment, error);
    if (!temporary_folder_check(temporary, error))
        return false;
    image_log_request(&process->image_log, &environment, &process->arena);
    command.environment = environment.items;
    return start_supervisor(process, launch, command, error);
}

/* What the host wrote says why, and nobody else will show it if it was captured. */
static bool explain_no_runtime(ClrProcess *process, Error *error)
{
    if (wait_readable(&process->supervisor.socket, 1, DISCONNECT_MILLISECONDS) != 0)
        return FAIL(error, "the runtime did not accept a debugger in time");
    ClrExit end = supervisor_wait(&process->supervisor).exit;
    while (is_readable(process->outputs[1]) && stream_read(process->outputs[1], &process->text))
        continue;
    return FAIL(error, "it ended with %s %d before its runtime accepted a debugger%s%.*s",
                end.signal ? "signal" : "code", end.signal ? end.signal : end.code,
                process->text.size ? ": " : "", SPAN_ARGS(span_trim(buffer_span(&process->text))));
}

static bool start_program(ClrProcess *process, Error *error)
{
    pid_t id = process->supervisor.program_id;
    CLEANUP(startup_deinit) Startup startup = {0};
    if (!process->follower && !startup_init(&startup, id, error))
        return false;
    if (!process->follower && process->enlarges_stacks)
        main_stack_enlarge(&process->main_stack, id);
    supervisor_start(&process->supervisor);
    return process->follower || (startup_await(&startup) ? process_connect(process, id, error)
                                                         : explain_no_runtime(process, error));
}

ClrProcess *clr_process_launch(const ClrLaunch *launch, Error *error)
{
    ClrProcess *process = process_create();
    process->enlarges_stacks = launch->enlarges_stacks;
    if (create_program(process, launch, error) && start_program(process, error))
        return process;
    clr_process_destroy(process);
    return NULL;
}

static bool catch_descendant(ClrProcess *process, pid_t id, Error *error)
{
    CLEANUP(startup_deinit) Startup startup = {0};
    bool is_prepared =
        (!process->id || FAIL(error, "ilk is debugging process %d", (int)process->id)) &&
        temporary_folder_check(process_temporary_folder(&process->arena, id), error) &&
        startup_init(&startup, id, error);
    if (is_prepared)
        supervisor_adopt(&process->supervisor, process_key(id), true);
    if (is_prepared && process->enlarges_stacks)
        main_stack_enlarge(&process->main_stack, id);
    follower_release(process->follower);
    return is_prepared &&
           (startup_await(&startup) || FAIL(error, "its runtime did not accept a debugger")) &&
           process_connect(process, id, error);
}

/* Only the debugged process and the tools that lead to it die with the command. Any other may be
 * meant to live on. */
ClrEvent process_follow(ClrProcess *process)
{
    pid_t id = follower_take(process->follower);
    if (!id)
        return (ClrEvent){0};
    ProcessRole role = process_role(id, id == process->supervisor.program_id);
    if (role == ROLE_BUILD_TOOL && !process->id)
        supervisor_adopt(&process->supervisor, process_key(id), false);
    Error error;
    if (role != ROLE_USER_CODE) {
        follower_release(process->follower);
    } else if (!catch_descendant(process, id, &error)) {
        buffer_format(&process->text, "process %d runs without the debugger: %s", (int)id,
                      error.message);
        return (ClrEvent){.kind = CLR_EVENT_NOTICE};
    }
    return (ClrEvent){0};
}

bool clr_process_was_launched(const ClrProcess *process)
{
    return process->supervisor.own_id;
}

bool clr_process_is_followed(const ClrProcess *process)
{
    return process->follower;
}

bool clr_process_answers(const ClrProcess *process)
{
    return !library_is_lost() && process_is_alive(process_key(process->id));
}

bool clr_process_has_runtime_async(const ClrProcess *process)
{
    return process->has_runtime_async;
}

ClrThreadId clr_process_id(const ClrProcess *process)
{
    return (ClrThreadId)process->id;
}

const char *clr_process_executable(const ClrProcess *process)
{
    return process->executable;
}

const char *clr_process_executable_link(const ClrProcess *process, Arena *arena)
{
    return process_executable_link(arena, process->id);
}

const char *clr_process_variable(const ClrProcess *process, Arena *arena, const char *name)
{
    return process_variable(arena, process->id, name);
}

/* Signals. */

bool clr_process_signal(ClrProcess *process, int number, Error *error)
{
    if (!process->id || process->disconnected)
        return FAIL(error, "no process is being debugged");
    return kill(process->id, number) == 0 ||
           FAIL(error, "cannot send signal %d: %s", number, strerror(errno));
}

void clr_process_terminate(ClrProcess *process)
{
    pid_t command = process->supervisor.program_id;
    process->is_terminating = true;
    if (process->id && !process->disconnected)
        kill(process->id, SIGTERM);
    if (command && command != process->id)
        kill(command, SIGTERM);
}

bool clr_process_is_terminating(const ClrProcess *process)
{
    return process->is_terminating;
}

uint32_t clr_process_group(const ClrProcess *process)
{
    return (uint32_t)process->supervisor.program_id;
}

/* Ending. */

void clr_process_kill(ClrProcess *process)
{
    if (process->supervisor.own_id)
        supervisor_kill(&process->supervisor);
    else if (process->id && !process->disconnected)
        kill(process->id, SIGKILL);
}

void clr_process_end(ClrProcess *process)
{
    supervisor_deinit(&process->supervisor);
    follower_destroy(process->follower);
    process->follower = NULL;
    stream_close(&process->agent);
    stream_close(&process->outputs[0]);
    stream_close(&process->outputs[1]);
    while (process->controller && !process->disconnected && !library_is_lost() &&
           wait_readable(&callbacks_channel(process->callbacks)->receiver, 1,
                         DISCONNECT_MILLISECONDS) == 0)
        clr_process_take_event(process);
    process->disconnected = true;
}

void clr_process_destroy(ClrProcess *process)
{
    clr_process_end(process);
    clr_process_forget_stop(process);
    com_pool_deinit(&process->modules);
    data_access_deinit(&process->data);
    image_log_deinit(&process->image_log);
    com_release(process->evaluation);
    com_release(process->controller);
    COM_CALL(ICorDebug, Terminate, process->debugger);
    com_release(process->debugger);
    watchdog_destroy(process->watchdog);
    await_removal_of_pipe(process);
    callbacks_release(process->callbacks);
    vector_deinit(&process->handles);
    buffer_deinit(&process->text);
    arena_deinit(&process->stop_arena);
    arena_deinit(&process->arena);
    free(process);
}
