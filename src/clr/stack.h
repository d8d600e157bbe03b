/* The threads of a stopped process: their frames, and stepping. */
#pragma once

#include "base/error.h"
#include "base/vector.h"
#include "clr/handles.h"
#include "metadata/schema.h"

typedef struct ClrFrameInfo {
    ClrFrame *handle;
    ClrModule *module;
    Token method;
    uint32_t offset;
    bool exact; /* It stands at the start of that instruction, and not somewhere after it. */
} ClrFrameInfo;

typedef VECTOR(ClrFrameInfo) ClrFrames;

/* Appends at most `limit` frames, innermost first. Only methods that have metadata appear. */
void clr_thread_frames(ClrProcess *process, ClrThreadId thread, size_t limit, ClrFrames *frames);

/* These give null where there is no value to be had. `this` is argument 0. */
ClrValue *clr_thread_exception(ClrProcess *process, ClrThreadId thread);
ClrValue *clr_frame_argument(ClrProcess *process, ClrFrame *frame, uint32_t index);
ClrValue *clr_frame_local(ClrProcess *process, ClrFrame *frame, uint32_t index);

typedef enum StepKind {
    STEP_INTO,
    STEP_OVER,
    STEP_OUT,
} StepKind;

typedef struct IlRange {
    uint32_t start, end;
} IlRange;

/* Once the process continues, the frame's thread runs until it leaves `range`, or for STEP_OUT the
 * frame. With `user_code_only` it stops only in modules that were made debuggable. Gives null on a
 * failure. */
ClrStepper *clr_stepper_create(ClrFrame *frame, StepKind kind, IlRange range, bool user_code_only,
                               Error *error);

/* Cancels the step if it is still under way. Accepts null. */
void clr_stepper_destroy(ClrStepper *stepper);
