#include "clr/stack.h"

#include "clr/process_private.h"

enum {
    MAPPING_EXACT = 0x10,
    INTERCEPT_NONE = 0,
    STOP_AT_NOTHING_UNMAPPED = 0,
};

static bool describe_frame(ClrProcess *process, void *walk, ClrFrameInfo *info)
{
    COM_LOCAL frame = NULL;
    COM_LOCAL function = NULL;
    COM_LOCAL module = NULL;
    uint32_t mapping = 0;
    COM_CALL(WALK_FRAME, walk, &frame);
    *info = (ClrFrameInfo){.handle = hold(process, com_query(frame, INTERFACE_IL_FRAME))};
    if (!COM_SUCCEEDS(FRAME_FUNCTION, info->handle, &function) ||
        !COM_SUCCEEDS(FUNCTION_MODULE, function, &module) ||
        !COM_SUCCEEDS(FUNCTION_TOKEN, function, &info->method) ||
        !COM_SUCCEEDS(IL_FRAME_OFFSET, info->handle, &info->offset, &mapping))
        return false;
    info->module = module;
    info->exact = mapping == MAPPING_EXACT;
    return true;
}

void clr_thread_frames(ClrProcess *process, ClrThreadId thread, size_t limit, ClrFrames *frames)
{
    COM_LOCAL walkable = com_query(process_thread(process, thread), INTERFACE_THREAD3);
    COM_LOCAL walk = NULL;
    ComResult result = COM_CALL(THREAD3_CREATE_WALK, walkable, &walk);
    while (result == COM_OK) {
        ClrFrameInfo info;
        if (describe_frame(process, walk, &info))
            VECTOR_PUSH(frames, info);
        if (frames->count >= limit)
            break;
        result = COM_CALL(WALK_NEXT, walk);
    }
}

ClrValue *clr_thread_exception(ClrProcess *process, ClrThreadId thread)
{
    void *stopped = process_thread(process, thread), *value = NULL;
    COM_CALL(THREAD_EXCEPTION, stopped, &value);
    return hold(process, value);
}

ClrValue *clr_frame_argument(ClrProcess *process, ClrFrame *frame, uint32_t index)
{
    void *value = NULL;
    return COM_SUCCEEDS(IL_FRAME_ARGUMENT, frame, index, &value) ? hold(process, value) : NULL;
}

ClrValue *clr_frame_local(ClrProcess *process, ClrFrame *frame, uint32_t index)
{
    void *value = NULL;
    return COM_SUCCEEDS(IL_FRAME_LOCAL, frame, index, &value) ? hold(process, value) : NULL;
}

ClrStepper *clr_stepper_create(ClrFrame *frame, StepKind kind, IlRange range, bool user_code_only,
                               Error *error)
{
    COM_LOCAL stepper = NULL;
    if (!com_check(COM_CALL(FRAME_CREATE_STEPPER, frame, &stepper), "step", error))
        return NULL;
    COM_LOCAL settings = com_query(stepper, INTERFACE_STEPPER2);
    COM_CALL(STEPPER_SET_INTERCEPT_MASK, stepper, INTERCEPT_NONE);
    COM_CALL(STEPPER_SET_UNMAPPED_MASK, stepper, STOP_AT_NOTHING_UNMAPPED);
    COM_CALL(STEPPER2_SET_MY_CODE, settings, user_code_only);
    ComResult result = kind == STEP_OUT
                           ? COM_CALL(STEPPER_STEP_OUT, stepper)
                           : COM_CALL(STEPPER_STEP_RANGE, stepper, kind == STEP_INTO, &range, 1);
    return com_check(result, "step", error) ? com_retain(stepper) : NULL;
}

void clr_stepper_destroy(ClrStepper *stepper)
{
    COM_CALL(STEPPER_DEACTIVATE, stepper);
    com_release(stepper);
}
