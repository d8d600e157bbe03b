#include "target/cordebug/process_private.h"

#include <stdlib.h>

#include "os/channel.h"
#include "os/stream.h"
#include "target/cordebug/callbacks.h"

Abilities clr_process_abilities(const ClrProcess *process)
{
    return process->has_fault ? (Abilities){.limitation = "the runtime no longer answers"}
                              : (Abilities){.set = ALL_ABILITIES};
}

void clr_process_list_sources(const ClrProcess *process, WaitList *sources)
{
    wait_list_add(sources, callbacks_waitable(process->callbacks));
    wait_list_add(sources, stream_waitable(process->end));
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
    process->has_fault |= event.kind == CLR_EVENT_FAULT;
    process->disconnected |= event.kind == CLR_EVENT_DISCONNECTED;
    if (event.kind == CLR_EVENT_DISCONNECTED)
        event.kind = CLR_EVENT_EXITED;
    return event;
}

/* The library is slower to notice the process's end than we are. */
ClrEvent clr_process_take_event(ClrProcess *process)
{
    process->text.size = 0;
    ClrEvent event = {0};
    if (is_ready(callbacks_waitable(process->callbacks)))
        event = take_callback(process);
    else if (is_ready(stream_waitable(process->end)))
        event.kind = CLR_EVENT_EXITED;
    event.text = buffer_span(&process->text);
    return event;
}

bool clr_process_pause(ClrProcess *process, Error *error)
{
    process_resume(process->id); /* Suspended by a signal, it could not answer. */
    HRESULT result = COM_CALL(ICorDebugController, Stop, process->controller, 0);
    process->halts += result >= 0;
    return com_check(result, "pause the program", error);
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
