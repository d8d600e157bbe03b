#include "target/cordebug/process_private.h"

#include <signal.h>
#include <stdlib.h>

#include "os/channel.h"
#include "os/stream.h"
#include "target/cordebug/callbacks.h"

/* In the order in which they are served. */
enum {
    SOURCE_OUTPUT,
    SOURCE_ERROR_OUTPUT,
    SOURCE_FOLLOWER,
    SOURCE_CALLBACKS,
    SOURCE_EXIT,
};

void clr_process_descriptors(const ClrProcess *process, int descriptors[CLR_DESCRIPTOR_COUNT])
{
    descriptors[SOURCE_OUTPUT] = process->outputs[0];
    descriptors[SOURCE_ERROR_OUTPUT] = process->outputs[1];
    descriptors[SOURCE_EXIT] =
        process->supervisor.own_id ? process->supervisor.socket : NO_DESCRIPTOR;
    descriptors[SOURCE_FOLLOWER] =
        process->follower ? follower_descriptor(process->follower) : NO_DESCRIPTOR;
    descriptors[SOURCE_CALLBACKS] =
        process->callbacks ? callbacks_channel(process->callbacks)->receiver : NO_DESCRIPTOR;
}

static ClrEvent take_output(ClrProcess *process, int *pipe, ClrEventKind kind)
{
    if (stream_read(*pipe, &process->text))
        return (ClrEvent){.kind = kind};
    stream_close(pipe);
    return (ClrEvent){0};
}

static ClrEvent take_callback(ClrProcess *process)
{
    ClrEvent event;
    if (!channel_receive(callbacks_channel(process->callbacks), &event, sizeof event))
        event = (ClrEvent){.kind = CLR_EVENT_DISCONNECTED};
    process->halts += clr_event_halts(&event);
    buffer_add(&process->text, event.text);
    free((void *)event.text.data);
    com_pool_add(event.kind == CLR_EVENT_MODULE_LOADED ? &process->modules : &process->stop,
                 event.subject);
    if (event.kind == CLR_EVENT_MODULE_LOADED) {
        image_log_open(&process->image_log, process->id);
        main_stack_settle(process);
    }
    process->disconnected |= event.kind == CLR_EVENT_DISCONNECTED;
    if (event.kind == CLR_EVENT_DISCONNECTED && !process->supervisor.own_id)
        return (ClrEvent){.kind = CLR_EVENT_EXITED, .exit.is_unknown = true};
    return event;
}

static ClrEvent take_from(ClrProcess *process, size_t source)
{
    switch (source) {
    case SOURCE_OUTPUT:
        return take_output(process, &process->outputs[0], CLR_EVENT_OUTPUT);
    case SOURCE_ERROR_OUTPUT:
        return take_output(process, &process->outputs[1], CLR_EVENT_ERROR_OUTPUT);
    case SOURCE_EXIT:
        return supervisor_wait(&process->supervisor);
    case SOURCE_FOLLOWER:
        return process_follow(process);
    case SOURCE_CALLBACKS:
        return take_callback(process);
    default:
        return (ClrEvent){0};
    }
}

ClrEvent clr_process_take_event(ClrProcess *process)
{
    int descriptors[CLR_DESCRIPTOR_COUNT];
    clr_process_descriptors(process, descriptors);
    process->text.size = 0;
    ClrEvent event = take_from(process, wait_readable(descriptors, COUNT_OF(descriptors), 0));
    event.text = buffer_span(&process->text);
    return event;
}

bool clr_process_pause(ClrProcess *process, Error *error)
{
    if (!process->controller)
        return FAIL(error, "the command has not reached your code yet");
    if (thread_state(process->id, process->id) == 'T') /* Stopped by a signal, it cannot answer. */
        kill(process->id, SIGCONT);
    HRESULT result = COM_CALL(ICorDebugController, Stop, process->controller, 0);
    process->halts += result >= 0;
    return com_check(result, "pause the program", error) || library_is_lost();
}

/* This fails only if the process has died, which is reported by itself. */
void clr_process_continue(ClrProcess *process)
{
    process->epoch++;
    process->halts -= process->halts > 0;
    if (!process->disconnected)
        COM_CALL(ICorDebugController, Continue, process->controller, false);
}

bool clr_process_has_more_events(ClrProcess *process)
{
    BOOL queued = false;
    COM_CALL(ICorDebugController, HasQueuedCallbacks, process->controller, NULL, &queued);
    return queued;
}

void clr_process_forget_stop(ClrProcess *process)
{
    while (process->handles.count) {
        COM_LOCAL ICorDebugHandleValue *handle = process->handles.items[--process->handles.count];
        COM_CALL(ICorDebugHandleValue, Dispose, handle);
    }
    com_pool_deinit(&process->stop);
    arena_deinit(&process->stop_arena);
}

void clr_process_choose_events(ClrProcess *process, bool all_exceptions)
{
    if (process->has_chosen_events && process->reports_all_exceptions == all_exceptions)
        return;
    process->has_chosen_events = true;
    process->reports_all_exceptions = all_exceptions;
    COM_LOCAL ICorDebugProcess8 *settings = COM_QUERY(ICorDebugProcess8, process->controller);
    COM_CALL(ICorDebugProcess8, EnableExceptionCallbacksOutsideOfMyCode, settings, all_exceptions);
    COM_CALL(ICorDebugProcess, EnableLogMessages, process->controller, true);
}

void hold_handle(ClrProcess *process, ICorDebugHandleValue *handle)
{
    if (handle)
        VECTOR_PUSH(&process->handles, handle);
}

ICorDebugThread *process_thread(ClrProcess *process, ClrThreadId id)
{
    ICorDebugThread *thread = NULL;
    COM_CALL(ICorDebugProcess, GetThread, process->controller, id, &thread);
    return hold(process, thread);
}

Span clr_process_image_verdict(ClrProcess *process, const char *path)
{
    return image_log_verdict(&process->image_log, path);
}
