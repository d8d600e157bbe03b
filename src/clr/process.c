#include "clr/process_private.h"

#include <stdlib.h>

#include "base/memory.h"
#include "clr/callbacks.h"
#include "clr/startup.h"

enum {
    DISCONNECT_MILLISECONDS = 5000
};

static bool attach(ClrProcess *process, Error *error)
{
    pid_t id = process->supervisor.program_id;
    process->callbacks = callbacks_create(error);
    return process->callbacks && debugging_library_open(id, &process->debugger, error) &&
           com_check(COM_CALL(DEBUGGER_SET_HANDLER, process->debugger, process->callbacks),
                     "listen to the runtime", error) &&
           com_check(COM_CALL(DEBUGGER_ATTACH, process->debugger, (uint32_t)id, false,
                              &process->controller),
                     "attach to the program", error);
}

ClrProcess *clr_process_launch(const char *assembly, const char *const *arguments, Error *error)
{
    ClrProcess *process = memory_allocate(1, sizeof *process);
    CLEANUP(startup_deinit) Startup startup = {0};
    if (startup_init(&startup, &process->supervisor, assembly, arguments, error) &&
        attach(process, error))
        return process;
    clr_process_destroy(process);
    return NULL;
}

bool clr_process_end(ClrProcess *process)
{
    supervisor_deinit(&process->supervisor);
    while (process->controller && !process->disconnected && !process->stuck) {
        int events = clr_process_event_descriptor(process);
        process->stuck = wait_readable(&events, 1, DISCONNECT_MILLISECONDS) != 0;
        if (!process->stuck)
            clr_process_take_event(process);
    }
    return !process->stuck;
}

void clr_process_destroy(ClrProcess *process)
{
    if (clr_process_end(process)) {
        com_pool_deinit(&process->stop);
        com_pool_deinit(&process->modules);
        com_release(process->controller);
        COM_CALL(DEBUGGER_TERMINATE, process->debugger);
        com_release(process->debugger);
    }
    vector_deinit(&process->stop);
    vector_deinit(&process->modules);
    com_release(process->callbacks);
    free(process);
}

void clr_process_kill(ClrProcess *process)
{
    supervisor_kill(&process->supervisor);
}

ClrThreadId clr_process_id(const ClrProcess *process)
{
    return (ClrThreadId)process->supervisor.program_id;
}

int clr_process_event_descriptor(const ClrProcess *process)
{
    return callbacks_channel(process->callbacks)->receiver;
}

ClrEvent clr_process_take_event(ClrProcess *process)
{
    ClrEvent event;
    if (!channel_receive(callbacks_channel(process->callbacks), &event, sizeof event))
        event = (ClrEvent){.kind = CLR_EVENT_DISCONNECTED};
    com_pool_add(event.kind == CLR_EVENT_MODULE_LOADED ? &process->modules : &process->stop,
                 event.subject);
    process->disconnected |= event.kind == CLR_EVENT_DISCONNECTED;
    return event;
}

int clr_process_exit_descriptor(const ClrProcess *process)
{
    return process->supervisor.socket;
}

ClrExit clr_process_take_exit(ClrProcess *process)
{
    return supervisor_wait(&process->supervisor);
}

bool clr_process_pause(ClrProcess *process, Error *error)
{
    return com_check(COM_CALL(PROCESS_STOP, process->controller, 0), "pause the program", error);
}

/* This fails only if the process has died, which the supervisor reports. */
void clr_process_continue(ClrProcess *process)
{
    com_pool_deinit(&process->stop);
    if (!process->disconnected)
        COM_CALL(PROCESS_CONTINUE, process->controller, false);
}

void clr_process_ignore_foreign_exceptions(ClrProcess *process)
{
    COM_LOCAL settings = com_query(process->controller, INTERFACE_PROCESS8);
    COM_CALL(PROCESS8_REPORT_ALL_EXCEPTIONS, settings, false);
}

void *process_thread(ClrProcess *process, ClrThreadId id)
{
    void *thread = NULL;
    COM_CALL(PROCESS_THREAD, process->controller, id, &thread);
    return hold(process, thread);
}

bool clr_process_has_more_events(ClrProcess *process, ClrThreadId thread)
{
    ComBool queued = false;
    COM_CALL(PROCESS_HAS_QUEUED_CALLBACKS, process->controller, process_thread(process, thread),
             &queued);
    return queued;
}

void clr_process_threads(ClrProcess *process, ClrThreadIds *threads)
{
    COM_LOCAL all = NULL;
    COM_CALL(PROCESS_THREADS, process->controller, &all);
    for (void *thread; (thread = hold(process, com_next(all)));) {
        ClrThreadId id = 0;
        if (COM_SUCCEEDS(THREAD_ID, thread, &id) && id)
            VECTOR_PUSH(threads, id);
    }
}
