/* The threads of a stopped process: their frames, and stepping. */
#pragma once

#include "base/error.h"
#include "format/metadata/schema.h"
#include "target/handles.h"

/* The main thread's id is the process's id, as seen in the process's own PID namespace. */
ThreadId target_main_thread(const Target *target);

/* Native code that a frame has called: between it and its managed callee, or below the innermost
 * frame. */
typedef struct TargetNativeCall {
    bool is_made;
    uint64_t address; /* Where the native code stands; or zero. */
} TargetNativeCall;

/* The offset in a DynamicMethod for which the runtime has kept no map. */
#define UNKNOWN_OFFSET UINT32_MAX

typedef struct TargetFrameInfo {
    TargetFrame *handle;
    TargetModule *module;    /* Null for a DynamicMethod. */
    uint64_t dynamic_method; /* The address of that object. */
    Token method;
    uint32_t offset;
    bool exact;       /* The frame is at the start of the IL instruction at `offset`. */
    uint64_t address; /* On the stack. It tells apart the frames of a recursion. */
    TargetNativeCall native_call;
} TargetFrameInfo;

/* The frame that called `inner`, or for null the innermost. The runtime's stubs
 * do not appear. Fails beyond the last. */
MUST_CHECK bool target_thread_frame(Target *target, ThreadId thread, const TargetFrame *inner,
                                    TargetFrameInfo *info);

/* The frame of an async method that is suspended, and so is on no stack. It has its state machine
 * as `this`, and nothing else. `thread` says whose thread-static fields it sees. */
TargetFrame *target_frame_suspended(Target *target, ThreadId thread, TargetValue *state_machine);

bool target_frame_is_in_native_call(const TargetFrame *innermost);

/* Whether anything without metadata, such as a stub or native code, lies between the two. */
bool target_frame_has_gap(const TargetFrame *callee, const TargetFrame *caller);

/* A frozen thread stays where it is while the process runs, except to make a call. */
void target_thread_freeze(Target *target, ThreadId thread, bool is_frozen);
bool target_thread_is_frozen(const Target *target, ThreadId thread);

/* The thread's System.Threading.Thread, and the exception that it is throwing or handling. */
TargetValue *target_thread_object(Target *target, ThreadId thread);
TargetValue *target_thread_exception(Target *target, ThreadId thread);

/* Makes the frame's arguments and locals unavailable, where the runtime would give wrong ones. */
void target_frame_hide_variables(TargetFrame *frame);

/* `this` is argument 0. */
TargetValue *target_frame_argument(const TargetFrame *frame, uint32_t index);
TargetValue *target_frame_local(const TargetFrame *frame, uint32_t index);

/* Appends the type arguments of the method's type, and then its own. */
void target_frame_type_arguments(const TargetFrame *frame, TargetTypes *arguments);

/* Makes the innermost frame go on at another offset. */
MUST_CHECK bool target_frame_jump(const TargetFrame *frame, uint32_t offset, Error *error);

typedef enum StepKind {
    STEP_INTO,
    STEP_OVER,
    STEP_OUT,
} StepKind;

typedef struct IlRange {
    uint32_t start, end;
} IlRange;

typedef struct StepScope {
    bool user_code_only;  /* Stop only in modules marked as user code. */
    bool with_filters;    /* Also stop in exception filters. */
    bool in_machine_code; /* The range is of machine code; stop at any instruction. */
} StepScope;

/* Once the process continues, the frame's thread runs until it leaves `range`, or for STEP_OUT the
 * frame. Gives null on a failure. */
TargetStepper *target_stepper_create(const TargetFrame *frame, StepKind kind, IlRange range,
                                     StepScope scope, Error *error);

/* Cancels the step if it is still under way. Accepts null. */
void target_stepper_destroy(TargetStepper *stepper);
