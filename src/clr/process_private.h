/* The inside of a ClrProcess, for this folder alone. */
#pragma once

#include "clr/com.h"
#include "clr/process.h"
#include "clr/supervisor.h"

struct ClrProcess {
    Supervisor supervisor;
    void *debugger;   /* ICorDebug. */
    void *callbacks;  /* ICorDebugManagedCallback. */
    void *controller; /* ICorDebugProcess. */
    bool disconnected, stuck;
    ComPool modules;
    ComPool stop; /* What lasts until the process continues. */
};

/* Takes over a reference, which may be null, and keeps it until the process continues. */
static inline void *hold(ClrProcess *process, void *object)
{
    return com_pool_add(&process->stop, object);
}

/* The ICorDebugThread, held; or null. */
void *process_thread(ClrProcess *process, ClrThreadId id);
