/* What happens to a process under the debugger. */
#pragma once

#include "base/span.h"
#include "format/metadata/schema.h"
#include "target/handles.h"

typedef enum TargetEventKind {
    TARGET_EVENT_NONE,
    TARGET_EVENT_FAULT, /* The debugging library cannot go on. */
    TARGET_EVENT_EXITED,
    TARGET_EVENT_DISCONNECTED, /* The debugging library saw the exit. Only cordebug/ gets this. */

    /* After each of the rest, the whole process stands still until it is told to continue. */
    TARGET_EVENT_OTHER,
    TARGET_EVENT_MODULE_LOADED,
    TARGET_EVENT_MODULE_GREW,    /* A dynamic module has a new type. */
    TARGET_EVENT_MODULE_SYMBOLS, /* The text is the PDB of a module loaded from bytes. */
    TARGET_EVENT_MODULE_UNLOADED,
    TARGET_EVENT_THREAD_STARTED,
    TARGET_EVENT_THREAD_ENDED,
    TARGET_EVENT_LOG,                /* Debug.WriteLine and the like. */
    TARGET_EVENT_BREAKPOINT_REFUSED, /* The compiled method has no sequence point there. */
    TARGET_EVENT_CALL_RETURNED,
    TARGET_EVENT_CALL_THREW,
    TARGET_EVENT_BREAKPOINT,
    TARGET_EVENT_STEP_DONE,
    TARGET_EVENT_BREAK, /* Debugger.Break(), or the `break` instruction. */
    TARGET_EVENT_EXCEPTION,
} TargetEventKind;

/* The runtime's numbers. The stack is still that of the throw in each phase. */
typedef enum ExceptionPhase {
    EXCEPTION_THROWN = 1,
    EXCEPTION_REACHED_USER_CODE,
    EXCEPTION_HANDLER_FOUND,
    EXCEPTION_UNHANDLED,
} ExceptionPhase;

typedef struct TargetEvent {
    TargetEventKind kind;
    ThreadId thread;
    bool changed_frame; /* A step has called or returned. */
    ExceptionPhase phase;
    Token method;    /* With `module`, the method that handles the exception; or zero. */
    uint32_t offset; /* Of that handler. */
    Span text;       /* Valid until the next event is taken. */
    union {
        void *subject;
        TargetModule *module;
        TargetBreakpoint *breakpoint;
        TargetStepper *stepper;
    };
} TargetEvent;

static inline bool target_event_halts(const TargetEvent *event)
{
    return event->kind >= TARGET_EVENT_OTHER;
}
