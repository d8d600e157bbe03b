/* The user's steps, each made of as many runtime steps as it takes. In a module without line
 * information, a step goes to the next instruction; or, unless the frame is exact, to the JIT's
 * next sequence point. */
#pragma once

#include "debug/stepping/awaits.h"
#include "debug/stepping/continuations.h"
#include "debug/stepping/loops.h"
#include "debug/stepping/returns.h"
#include "debug/stepping/shortcut.h"
#include "target/event.h"

typedef enum StepUnit {
    STEP_BY_LINE,      /* As in gdb. */
    STEP_BY_STATEMENT, /* As in editors. A return ends it too. */
    STEP_BY_INSTRUCTION,
    STEP_BY_MACHINE_INSTRUCTION,
} StepUnit;

typedef struct StepOrder {
    StepKind kind;
    StepUnit unit;
    Place call; /* The only call that a STEP_INTO is to enter. It has no module if any will do. */
} StepOrder;

/* The step that is under way; zeroed if there is none. */
typedef struct Step {
    TargetStepper *handle; /* Null while it waits for a breakpoint of its own. */
    ThreadId thread;
    uint64_t frame;    /* The address of the frame that the runtime is stepping in. */
    bool is_set_aside; /* During a func-eval. */
    StepKind kind;
    StepUnit unit;
    bool user_code_only;
    bool needs_source; /* It began in source code, and stops only where there is some. */
    Place chosen_call;
    bool by_instruction; /* It began in a method without lines, and is still there. */

    SourceLine line; /* The line that the step has to leave. */
    bool left_frame;
    uint64_t origin;    /* The address of the frame that it began in, */
    Place origin_place; /* and its place there. */
    uint64_t caller;    /* For STEP_OUT: the address of the frame to return to, */
    Place call;         /* and its place. */
    bool has_returned;  /* From the frame that it began in. */
    bool is_ending;     /* It ends with the runtime's step, wherever that does. */
    Awaits awaits;
    Continuations continuations;
    Loops loops;
    Returns returns;
    Shortcut shortcut;
} Step;

/* Prepares a step, which happens once the process continues. STEP_OUT leaves the selected frame,
 * and the others move the innermost one. */
MUST_CHECK bool step_begin(Session *session, StepOrder order, Error *error);

/* Given the selected thread's events, says whether the step is over, or prepares its next part. */
bool step_is_over(Session *session, const TargetEvent *events, size_t count);

/* The runtime may go on single-stepping into a func-eval made from the frame being stepped, and
 * then deadlocks on a lock of its own. So the runtime's step is ended before a func-eval, and begun
 * again afterwards. */
void step_set_aside(Session *session);
void step_take_up(Session *session);

/* step_cancel keeps the recorded return values; step_deinit releases them too. */
void step_cancel(Step *step);
void step_deinit(Step *step);

/* Cancels a step that has to do with a module that is going away. */
void step_leave_module(Step *step, const DebugModule *module);
