#include "target/cordebug/lifetime.h"

#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "os/stream.h"
#include "target/cordebug/attaching.h"
#include "target/cordebug/callbacks.h"
#include "target/cordebug/library.h"
#include "target/cordebug/process_private.h"
#include "target/launch/debugger_pipes.h"
#include "target/launch/stray_reads.h"

enum {
    DISCONNECT_MILLISECONDS = 5000,
    VERSION_OF_ASYNC_PREVIEW = 10,
};

ClrProcess *process_create(void)
{
    ClrProcess *process = memory_allocate(1, sizeof *process);
    *process = (ClrProcess){.executable = "", .epoch = 1};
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
    process->major_version = version[0];
    process->has_runtime_async =
        version[0] == VERSION_OF_ASYNC_PREVIEW && asks_for_runtime_async(process);
    if (process->has_runtime_async)
        forgive_stray_reads();
}

bool process_connect(ClrProcess *process, ProcessId id, const Notices *notices, Error *error)
{
    const char *executable = process_executable(&process->arena, id);
    process->id = id;
    process->end = process_open_end(id);
    process->executable = executable ? executable : "";
    process->callbacks = callbacks_create(error);
    if (process->callbacks)
        process->watchdog =
            watchdog_create(process_key(id), callbacks_channel(process->callbacks), error);
    if (!process->watchdog ||
        !debugging_library_open(id, &process->debugger, &process->runtime_address, notices,
                                error) ||
        !com_check(COM_CALL(ICorDebug, SetManagedHandler, process->debugger, process->callbacks),
                   "listen to the runtime", error) ||
        !connect_through_links(process, error))
        return false;
    note_version(process);
    return true;
}

ClrProcess *clr_process_catch(uint32_t id, const ClrStart *start, Error *error)
{
    ClrProcess *process = process_create();
    process->is_launched = start->is_launched;
    process->enlarges_stacks = start->enlarges_stacks;
    process->main_stack = start->main_stack;
    if (start->image_log_folder)
        process->image_log.folder = arena_string(&process->arena, span_of(start->image_log_folder));
    if (process_connect(process, (ProcessId)id, NULL, error))
        return process;
    clr_process_destroy(process);
    return NULL;
}

bool clr_process_was_launched(const ClrProcess *process)
{
    return process->is_launched;
}

bool clr_process_is_alive(const ClrProcess *process)
{
    return process_is_alive(process_key(process->id));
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
    if (process->disconnected)
        return FAIL(error, "no process is being debugged");
    return process_send_signal(process->id, number) ||
           FAIL(error, "cannot send signal %d: %s", number, strerror(errno));
}

void clr_process_terminate(ClrProcess *process)
{
    process->is_terminating = true;
    if (!process->disconnected)
        process_terminate(process_key(process->id));
}

bool clr_process_is_terminating(const ClrProcess *process)
{
    return process->is_terminating;
}

/* Ending. */

void clr_process_end(ClrProcess *process)
{
    stream_close(&process->agent);
    while (process->controller && !process->disconnected &&
           wait_for(callbacks_waitable(process->callbacks), DISCONNECT_MILLISECONDS))
        clr_process_take_event(process);
    process->disconnected = true;
}

void clr_process_destroy(ClrProcess *process)
{
    clr_process_end(process);
    clr_process_forget_stop(process);
    com_pool_deinit(&process->modules);
    data_access_deinit(&process->data);
    stream_close(&process->end);
    image_log_deinit(&process->image_log);
    com_release(process->evaluation);
    com_release(process->controller);
    COM_CALL(ICorDebug, Terminate, process->debugger);
    com_release(process->debugger);
    watchdog_destroy(process->watchdog);
    debugger_pipe_await_removal(&process->old_pipe);
    callbacks_release(process->callbacks);
    vector_deinit(&process->handles);
    buffer_deinit(&process->text);
    arena_deinit(&process->stop_arena);
    arena_deinit(&process->arena);
    free(process);
}
