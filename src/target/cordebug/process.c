#include "target/cordebug/process_private.h"

#include <stdlib.h>

#include "os/channel.h"
#include "os/stream.h"
#include "target/cordebug/callbacks.h"

Abilities target_abilities(const Target *target)
{
    return target->has_fault ? (Abilities){.limitation = "the runtime no longer answers"}
                             : (Abilities){.set = ALL_ABILITIES};
}

void target_list_sources(const Target *target, WaitList *sources)
{
    wait_list_add(sources, callbacks_waitable(target->callbacks));
    wait_list_add(sources, stream_waitable(target->end));
}

static TargetEvent take_callback(Target *target)
{
    TargetEvent event;
    if (!channel_receive(callbacks_channel(target->callbacks), &event, sizeof event))
        event = (TargetEvent){.kind = TARGET_EVENT_DISCONNECTED};
    target->halts += target_event_halts(&event);
    buffer_add(&target->text, event.text);
    free((void *)event.text.data);
    com_pool_add(event.kind == TARGET_EVENT_MODULE_LOADED ? &target->modules : &target->stop,
                 event.subject);
    if (event.kind == TARGET_EVENT_MODULE_LOADED) {
        image_log_open(&target->image_log, target->id);
        main_stack_settle(target);
    }
    target->has_fault |= event.kind == TARGET_EVENT_FAULT;
    target->disconnected |= event.kind == TARGET_EVENT_DISCONNECTED;
    if (event.kind == TARGET_EVENT_DISCONNECTED)
        event.kind = TARGET_EVENT_EXITED;
    return event;
}

/* Also watches for the process's exit directly, since the debugging library is slower to notice
 * it. */
TargetEvent target_take_event(Target *target)
{
    target->text.size = 0;
    TargetEvent event = {0};
    if (is_ready(callbacks_waitable(target->callbacks)))
        event = take_callback(target);
    else if (is_ready(stream_waitable(target->end)))
        event.kind = TARGET_EVENT_EXITED;
    event.text = buffer_span(&target->text);
    return event;
}

bool target_pause(Target *target, Error *error)
{
    process_resume(target->id); /* A process suspended by a signal could not answer. */
    HRESULT result = COM_CALL(ICorDebugController, Stop, target->controller, 0);
    target->halts += result >= 0;
    return com_check(result, "pause the program", error);
}

/* This fails only if the process has died, which is reported by itself. */
void target_continue(Target *target)
{
    target->epoch++;
    target->halts -= target->halts > 0;
    if (!target->disconnected)
        COM_CALL(ICorDebugController, Continue, target->controller, false);
}

bool target_has_more_events(Target *target)
{
    BOOL queued = false;
    COM_CALL(ICorDebugController, HasQueuedCallbacks, target->controller, NULL, &queued);
    return queued;
}

void target_forget_stop(Target *target)
{
    while (target->handles.count) {
        COM_LOCAL ICorDebugHandleValue *handle = target->handles.items[--target->handles.count];
        COM_CALL(ICorDebugHandleValue, Dispose, handle);
    }
    com_pool_deinit(&target->stop);
    arena_deinit(&target->stop_arena);
}

void target_choose_events(Target *target, bool all_exceptions)
{
    if (target->has_chosen_events && target->reports_all_exceptions == all_exceptions)
        return;
    target->has_chosen_events = true;
    target->reports_all_exceptions = all_exceptions;
    COM_LOCAL ICorDebugProcess8 *settings = COM_QUERY(ICorDebugProcess8, target->controller);
    COM_CALL(ICorDebugProcess8, EnableExceptionCallbacksOutsideOfMyCode, settings, all_exceptions);
    COM_CALL(ICorDebugProcess, EnableLogMessages, target->controller, true);
}

void hold_handle(Target *target, ICorDebugHandleValue *handle)
{
    if (handle)
        VECTOR_PUSH(&target->handles, handle);
}

ICorDebugThread *process_thread(Target *target, ThreadId id)
{
    ICorDebugThread *thread = NULL;
    COM_CALL(ICorDebugProcess, GetThread, target->controller, id, &thread);
    return hold(target, thread);
}

Span target_image_verdict(Target *target, const char *path)
{
    return image_log_verdict(&target->image_log, path);
}
