/* What the runtime reports. After each event but the last, the whole process stands still until it
 * is told to continue. */
#pragma once

#include <stdbool.h>

#include "clr/handles.h"

typedef enum ClrEventKind {
    CLR_EVENT_OTHER,
    CLR_EVENT_MODULE_LOADED,
    CLR_EVENT_MODULE_UNLOADED,
    CLR_EVENT_BREAKPOINT,
    CLR_EVENT_BREAKPOINT_REFUSED, /* Its method has been compiled, and has no stop there. */
    CLR_EVENT_STEP_DONE,
    CLR_EVENT_BREAK, /* Debugger.Break(), or the `break` instruction. */
    CLR_EVENT_UNHANDLED_EXCEPTION,
    CLR_EVENT_FAULT, /* The debugging library cannot go on. */
    CLR_EVENT_DISCONNECTED,
} ClrEventKind;

typedef struct ClrEvent {
    ClrEventKind kind;
    ClrThreadId thread;
    bool changed_frame; /* A step has called or returned. */
    union {
        void *subject;
        ClrModule *module;
        ClrBreakpoint *breakpoint;
        ClrStepper *stepper;
    };
} ClrEvent;
