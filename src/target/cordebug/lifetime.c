#include "target/lifetime.h"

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

Target *process_create(void)
{
    Target *target = memory_allocate(1, sizeof *target);
    *target = (Target){.executable = "", .epoch = 1};
    return target;
}

static bool asks_for_runtime_async(Target *target)
{
    const char *value = process_variable(&target->arena, target->id, "DOTNET_RuntimeAsync");
    if (!value)
        value = process_variable(&target->arena, target->id, "COMPlus_RuntimeAsync");
    return value && strtoul(value, NULL, 16);
}

static void note_version(Target *target)
{
    COM_LOCAL ICorDebugProcess2 *versioned = COM_QUERY(ICorDebugProcess2, target->controller);
    uint32_t version[4] = {0};
    if (COM_SUCCEEDS(ICorDebugProcess2, GetVersion, versioned, version))
        watchdog_note_version(target->watchdog, version[0]);
    target->major_version = version[0];
    target->has_runtime_async =
        version[0] == VERSION_OF_ASYNC_PREVIEW && asks_for_runtime_async(target);
    if (target->has_runtime_async)
        forgive_stray_reads();
}

bool process_connect(Target *target, ProcessId id, const Notices *notices, Error *error)
{
    const char *executable = process_executable(&target->arena, id);
    target->id = id;
    target->main_thread = process_main_thread(id);
    target->end = process_open_end(id);
    target->executable = executable ? executable : "";
    target->callbacks = callbacks_create(error);
    if (target->callbacks)
        target->watchdog =
            watchdog_create(process_key(id), callbacks_channel(target->callbacks), error);
    if (!target->watchdog ||
        !debugging_library_open(id, &target->debugger, &target->runtime_address, notices, error) ||
        !com_check(COM_CALL(ICorDebug, SetManagedHandler, target->debugger, target->callbacks),
                   "listen to the runtime", error) ||
        !connect_through_links(target, error))
        return false;
    note_version(target);
    return true;
}

Target *target_catch(uint32_t id, const TargetStart *start, Error *error)
{
    Target *target = process_create();
    target->is_launched = start->is_launched;
    target->enlarges_stacks = start->enlarges_stacks;
    target->main_stack = start->main_stack;
    if (start->image_log_folder)
        target->image_log.folder = arena_string(&target->arena, span_of(start->image_log_folder));
    if (process_connect(target, (ProcessId)id, NULL, error))
        return target;
    target_destroy(target);
    return NULL;
}

bool target_was_launched(const Target *target)
{
    return target->is_launched;
}

bool target_is_alive(const Target *target)
{
    return process_is_alive(process_key(target->id));
}

bool target_has_runtime_async(const Target *target)
{
    return target->has_runtime_async;
}

ThreadId target_process_id(const Target *target)
{
    return (ThreadId)target->id;
}

const char *target_executable(const Target *target)
{
    return target->executable;
}

const char *target_executable_link(const Target *target, Arena *arena)
{
    return process_executable_link(arena, target->id);
}

const char *target_environment_variable(const Target *target, Arena *arena, const char *name)
{
    return process_variable(arena, target->id, name);
}

/* Signals. */

bool target_signal(Target *target, int number, Error *error)
{
    if (target->disconnected)
        return FAIL(error, "no process is being debugged");
    return process_send_signal(target->id, number) ||
           FAIL(error, "cannot send signal %d: %s", number, strerror(errno));
}

void target_terminate(Target *target)
{
    target->is_terminating = true;
    if (!target->disconnected)
        process_terminate(process_key(target->id));
}

bool target_is_terminating(const Target *target)
{
    return target->is_terminating;
}

/* Ending. */

void target_end(Target *target)
{
    stream_close(&target->agent);
    while (target->controller && !target->disconnected &&
           wait_for(callbacks_waitable(target->callbacks), DISCONNECT_MILLISECONDS))
        target_take_event(target);
    target->disconnected = true;
}

void target_destroy(Target *target)
{
    target_end(target);
    target_forget_stop(target);
    com_pool_deinit(&target->modules);
    data_access_deinit(&target->data);
    stream_close(&target->end);
    image_log_deinit(&target->image_log);
    com_release(target->evaluation);
    com_release(target->controller);
    COM_CALL(ICorDebug, Terminate, target->debugger);
    com_release(target->debugger);
    watchdog_destroy(target->watchdog);
    debugger_pipe_await_removal(&target->old_pipe);
    stream_close(&target->claim);
    callbacks_release(target->callbacks);
    vector_deinit(&target->handles);
    vector_deinit(&target->frozen);
    buffer_deinit(&target->text);
    arena_deinit(&target->stop_arena);
    arena_deinit(&target->arena);
    free(target);
}
