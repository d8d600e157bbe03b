/* What happens to a process under the debugger. */
#pragma once

#include "base/span.h"
#include "format/metadata/schema.h"
#include "target/cordebug/handles.h"

typedef enum ClrEventKind {
    CLR_EVENT_NONE,
    CLR_EVENT_FAULT, /* The debugging library cannot go on. */
    CLR_EVENT_EXITED,
    CLR_EVENT_DISCONNECTED, /* The library has seen that too. Other folders get CLR_EVENT_EXITED. */

    /* After each of the rest, the whole process stands still until it is told to continue. */
    CLR_EVENT_OTHER,
    CLR_EVENT_MODULE_LOADED,
    CLR_EVENT_MODULE_GREW,    /* It is being emitted, and has a new type. */
    CLR_EVENT_MODULE_SYMBOLS, /* It was loaded from bytes, and the text is its PDB. */
    CLR_EVENT_MODULE_UNLOADED,
    CLR_EVENT_THREAD_STARTED,
    CLR_EVENT_THREAD_ENDED,
    CLR_EVENT_LOG,                /* Debug.WriteLine and the like. */
    CLR_EVENT_BREAKPOINT_REFUSED, /* Its method has been compiled, and has no stop there. */
    CLR_EVENT_CALL_RETURNED,
    CLR_EVENT_CALL_THREW,
    CLR_EVENT_BREAKPOINT,
    CLR_EVENT_STEP_DONE,
    CLR_EVENT_BREAK, /* Debugger.Break(), or the `break` instruction. */
    CLR_EVENT_EXCEPTION,
} ClrEventKind;

/* The runtime's numbers. The stack is still that of the throw in each phase. */
typedef enum ExceptionPhase {
    EXCEPTION_THROWN = 1,
    EXCEPTION_REACHED_USER_CODE,
    EXCEPTION_HANDLER_FOUND,
    EXCEPTION_UNHANDLED,
} ExceptionPhase;

typedef struct ClrEvent {
    ClrEventKind kind;
    ClrThreadId thread;
    bool changed_frame; /* A step has called or returned. */
    ExceptionPhase phase;
    Token method;    /* With `module`, the one that has the exception's handler; or zero. */
    uint32_t offset; /* Of that handler. */
    Span text;       /* Valid until the next event is taken. */
    union {
        void *subject;
        ClrModule *module;
        ClrBreakpoint *breakpoint;
        ClrStepper *stepper;
    };
} ClrEvent;

static inline bool clr_event_halts(const ClrEvent *event)
{
    return event->kind >= CLR_EVENT_OTHER;
}
