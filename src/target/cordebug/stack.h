/* The threads of a stopped process: their frames, and stepping. */
#pragma once

#include "base/error.h"
#include "format/metadata/schema.h"
#include "target/cordebug/handles.h"

/* Its number is the process's id, as the process itself knows that. */
ClrThreadId clr_process_main_thread(const ClrProcess *process);

/* Between a frame and the one that it has called, or below the innermost. */
typedef struct ClrNativeCall {
    bool is_made;
    uint64_t address; /* Where the native code stands; or zero. */
} ClrNativeCall;

typedef struct ClrFrameInfo {
    ClrFrame *handle;
    ClrModule *module;
    Token method;
    uint32_t offset;
    bool exact;       /* It stands at the start of that instruction, and not somewhere after it. */
    uint64_t address; /* On the stack. It tells apart the frames of a recursion. */
    ClrNativeCall native_call;
} ClrFrameInfo;

/* The frame that called `inner`, or for null the innermost. Only methods that have metadata
 * appear. Fails beyond the last. */
MUST_CHECK bool clr_thread_frame(ClrProcess *process, ClrThreadId thread, const ClrFrame *inner,
                                 ClrFrameInfo *info);

bool clr_frame_is_in_native_call(const ClrFrame *innermost);

/* Whether anything without metadata, such as a stub or native code, lies between the two. */
bool clr_frame_has_gap(const ClrFrame *callee, const ClrFrame *caller);

/* The thread's System.Threading.Thread, and the exception that it is throwing or handling. */
ClrValue *clr_thread_object(ClrProcess *process, ClrThreadId thread);
ClrValue *clr_thread_exception(ClrProcess *process, ClrThreadId thread);

/* Makes the frame's arguments and locals unavailable, where the runtime would give wrong ones. */
void clr_frame_hide_variables(ClrFrame *frame);

/* `this` is argument 0. */
ClrValue *clr_frame_argument(const ClrFrame *frame, uint32_t index);
ClrValue *clr_frame_local(const ClrFrame *frame, uint32_t index);

/* What the call at `offset` gave. The frame must stand at that call's clr_breakpoint_after_call. */
ClrValue *clr_frame_returned(const ClrFrame *frame, uint32_t offset);

/* Appends the type arguments of the method's type, and then its own. */
void clr_frame_type_arguments(const ClrFrame *frame, ClrTypes *arguments);

/* Makes the innermost frame go on at another offset. */
MUST_CHECK bool clr_frame_jump(const ClrFrame *frame, uint32_t offset, Error *error);

typedef enum StepKind {
    STEP_INTO,
    STEP_OVER,
    STEP_OUT,
} StepKind;

typedef struct IlRange {
    uint32_t start, end;
} IlRange;

typedef struct StepScope {
    bool user_code_only;  /* It stops only in modules that were marked so. */
    bool with_filters;    /* It stops in those that an exception runs. */
    bool in_machine_code; /* The range is of that, and the step may stop at any instruction. */
} StepScope;

/* Once the process continues, the frame's thread runs until it leaves `range`, or for STEP_OUT the
 * frame. Gives null on a failure. */
ClrStepper *clr_stepper_create(const ClrFrame *frame, StepKind kind, IlRange range, StepScope scope,
                               Error *error);

/* Cancels the step if it is still under way. Accepts null. */
void clr_stepper_destroy(ClrStepper *stepper);
