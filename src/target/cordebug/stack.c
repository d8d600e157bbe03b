#include "target/cordebug/stack.h"

#include "target/cordebug/process_private.h"
#include "target/launch/namespaces.h"

enum {
    MAPPING_EXACT = 0x10,
    STUBFRAME_M2U = 1,
    MOST_INTERNAL_FRAMES = 256,
    INTERCEPT_NONE = 0,
    INTERCEPT_EXCEPTION_FILTER = 2,
    REGISTER_STACK_POINTER = 1,
    REGISTER_FRAME_POINTER = 2,
    STOP_NONE = 0,
    STOP_AT_ALL_MANAGED_CODE = 0xF, /* Each CorDebugUnmappedStop but STOP_UNMANAGED. */
};

typedef struct Walked {
    ICorDebugILFrame *frame;
    ClrNativeCall native_call;
} Walked;

/* A walk of one thread's stack, which goes only as far as is asked, since a deep one is slow. It
 * starts again when the process has run. */
typedef struct Stack {
    ClrThreadId thread;
    unsigned epoch;
    uint64_t top; /* The innermost frame's address. A call that we left behind lies below it. */
    ICorDebugStackWalk *walk; /* Null at the end. */
    Walked *frames;           /* So far. */
    size_t count, capacity;
} Stack;

ClrThreadId clr_process_main_thread(const ClrProcess *process)
{
    return (ClrThreadId)process_inner_id(process->id);
}

static void start_walk(ClrProcess *process, Stack *stack)
{
    COM_LOCAL ICorDebugThread3 *walkable =
        COM_QUERY(ICorDebugThread3, process_thread(process, stack->thread));
    stack->walk = NULL;
    COM_CALL(ICorDebugThread3, CreateStackWalk, walkable, &stack->walk);
    hold(process, stack->walk);
    stack->epoch = process->epoch;
    stack->count = 0;
}

static void add_frame(ClrProcess *process, Stack *stack, Walked frame)
{
    if (stack->count == stack->capacity) {
        stack->capacity = 2 * stack->capacity + 1;
        Walked *frames = ARENA_NEW(&process->stop_arena, Walked, stack->capacity);
        for (size_t i = 0; i < stack->count; i++)
            frames[i] = stack->frames[i];
        stack->frames = frames;
    }
    stack->frames[stack->count++] = frame;
}

/* Where a frame is on its stack. */
static uint64_t frame_address(ICorDebugFrame *object)
{
    uint64_t innermost_address, address = 0;
    COM_CALL(ICorDebugFrame, GetStackRange, object, &innermost_address, &address);
    return address;
}

static bool read_context(ICorDebugStackWalk *walk, ThreadContext *context)
{
    uint32_t size = 0;
    return COM_SUCCEEDS(ICorDebugStackWalk, GetContext, walk, context->parts, context->size, &size,
                        context->bytes);
}

static ClrNativeCall native_call_at(const ClrProcess *process, ICorDebugStackWalk *walk)
{
    ThreadContext context;
    thread_context_init(&context, clr_process_architecture(process), false);
    bool is_known = read_context(walk, &context);
    return (ClrNativeCall){true, is_known ? thread_context_instruction(&context) : 0};
}

/* The walk stays on the last frame that it gave, because moving on is most of its cost. */
static void walk_to_next_frame(ClrProcess *process, Stack *stack)
{
    ClrNativeCall native_call = {0};
    for (bool moves = stack->count; stack->walk; moves = true) {
        if (moves && COM_CALL(ICorDebugStackWalk, Next, stack->walk) != S_OK) {
            stack->walk = NULL;
            return;
        }
        COM_LOCAL ICorDebugFrame *frame = NULL;
        if (COM_CALL(ICorDebugStackWalk, GetFrame, stack->walk, &frame) == S_FALSE &&
            !native_call.is_made)
            native_call = native_call_at(process, stack->walk);
        ICorDebugILFrame *il_frame = hold(process, COM_QUERY(ICorDebugILFrame, frame));
        if (il_frame && frame_address(COM_UPCAST(ICorDebugFrame, il_frame)) >= stack->top) {
            stack->top =
                stack->top ? stack->top : frame_address(COM_UPCAST(ICorDebugFrame, il_frame));
            add_frame(process, stack, (Walked){il_frame, native_call});
            return;
        }
    }
}

ICorDebugILFrame *frame_object(const ClrFrame *frame)
{
    if (!frame)
        return NULL;
    Stack *stack = frame->stack;
    if (stack->epoch != frame->process->epoch)
        start_walk(frame->process, stack);
    while (stack->walk && stack->count <= frame->index)
        walk_to_next_frame(frame->process, stack);
    return frame->index < stack->count ? stack->frames[frame->index].frame : NULL;
}

ClrThreadId frame_thread(const ClrFrame *frame)
{
    return frame->stack->thread;
}

static bool describe_frame(ICorDebugILFrame *frame, ClrFrameInfo *info)
{
    COM_LOCAL ICorDebugFunction *function = NULL;
    COM_LOCAL ICorDebugModule *module = NULL;
    uint32_t mapping = 0;
    if (!COM_SUCCEEDS(ICorDebugFrame, GetFunction, frame, &function) ||
        !COM_SUCCEEDS(ICorDebugFunction, GetModule, function, &module) ||
        !COM_SUCCEEDS(ICorDebugFunction, GetToken, function, &info->method) ||
        !COM_SUCCEEDS(ICorDebugILFrame, GetIP, frame, &info->offset, &mapping))
        return false;
    info->address = frame_address(COM_UPCAST(ICorDebugFrame, frame));
    info->module = module;
    info->exact = mapping == MAPPING_EXACT;
    return true;
}

bool clr_thread_frame(ClrProcess *process, ClrThreadId thread, const ClrFrame *inner,
                      ClrFrameInfo *info)
{
    ClrFrame *frame = ARENA_NEW(&process->stop_arena, ClrFrame, 1);
    *frame = inner ? (ClrFrame){process, inner->stack, .index = inner->index + 1}
                   : (ClrFrame){process, ARENA_NEW(&process->stop_arena, Stack, 1), .index = 0};
    frame->stack->thread = thread;
    *info = (ClrFrameInfo){.handle = frame};
    while (frame_object(frame) && !describe_frame(frame_object(frame), info))
        frame->index++;
    if (!frame_object(frame))
        return false;
    info->native_call = frame->stack->frames[frame->index].native_call;
    return true;
}

bool frame_context(const ClrFrame *frame, ThreadContext *context)
{
    uint64_t wanted = frame_address(COM_UPCAST(ICorDebugFrame, frame_object(frame)));
    COM_LOCAL ICorDebugThread3 *walkable =
        COM_QUERY(ICorDebugThread3, process_thread(frame->process, frame_thread(frame)));
    COM_LOCAL ICorDebugStackWalk *walk = NULL;
    COM_CALL(ICorDebugThread3, CreateStackWalk, walkable, &walk);
    do {
        COM_LOCAL ICorDebugFrame *each = NULL;
        if (COM_SUCCEEDS(ICorDebugStackWalk, GetFrame, walk, &each) &&
            frame_address(each) == wanted)
            return read_context(walk, context);
    } while (COM_CALL(ICorDebugStackWalk, Next, walk) == S_OK);
    return false;
}

static uint64_t register_of(const ClrFrame *frame, unsigned number)
{
    COM_LOCAL ICorDebugNativeFrame *native_frame =
        COM_QUERY(ICorDebugNativeFrame, frame_object(frame));
    COM_LOCAL ICorDebugRegisterSet *registers = NULL;
    uint64_t value = 0;
    COM_CALL(ICorDebugNativeFrame, GetRegisterSet, native_frame, &registers);
    COM_CALL(ICorDebugRegisterSet, GetRegisters, registers, (uint64_t)1 << number, 1, &value);
    return value;
}

/* Below the caller's stack lies the return address; and then its frame pointer, to which that of
 * the callee points, unless the callee has no frame. */
bool clr_frame_has_gap(const ClrFrame *callee, const ClrFrame *caller)
{
    uint64_t top = register_of(caller, REGISTER_STACK_POINTER);
    return register_of(callee, REGISTER_FRAME_POINTER) != top - 2 * sizeof top &&
           register_of(callee, REGISTER_STACK_POINTER) != top - sizeof top;
}

/* A walk starts at managed code. That the thread has left it shows only in the internal frames
 * which the runtime keeps on the stack, the innermost first. The internal frame of a call to native
 * code lies within the frame that made the call. */
bool clr_frame_is_in_native_call(const ClrFrame *innermost)
{
    COM_LOCAL ICorDebugThread3 *thread =
        COM_QUERY(ICorDebugThread3, process_thread(innermost->process, frame_thread(innermost)));
    ICorDebugInternalFrame2 *internal[MOST_INTERNAL_FRAMES] = {0};
    uint32_t count = 0, kind = 0;
    uint64_t address = 0;
    COM_CALL(ICorDebugThread3, GetActiveInternalFrames, thread, MOST_INTERNAL_FRAMES, &count,
             internal);
    COM_LOCAL ICorDebugInternalFrame *first = COM_QUERY(ICorDebugInternalFrame, internal[0]);
    COM_CALL(ICorDebugInternalFrame, GetFrameType, first, &kind);
    COM_CALL(ICorDebugInternalFrame2, GetAddress, internal[0], &address);
    for (size_t i = 0; i < COUNT_OF(internal); i++)
        com_release(internal[i]);
    return kind == STUBFRAME_M2U && address < register_of(innermost, REGISTER_FRAME_POINTER);
}

static ICorDebugValue *fetch_thread_object(const ClrValue *value)
{
    ICorDebugThread *thread = process_thread(value->process, (ClrThreadId)value->index);
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugThread, GetObject, thread, &object) ? object : NULL;
}

ClrValue *clr_thread_object(ClrProcess *process, ClrThreadId thread)
{
    return value_create((ClrValue){process, fetch_thread_object, .index = thread});
}

static ICorDebugValue *fetch_exception(const ClrValue *value)
{
    ICorDebugThread *thread = process_thread(value->process, (ClrThreadId)value->index);
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugThread, GetCurrentException, thread, &object) ? object : NULL;
}

ClrValue *clr_thread_exception(ClrProcess *process, ClrThreadId thread)
{
    return value_create((ClrValue){process, fetch_exception, .index = thread});
}

void clr_frame_hide_variables(ClrFrame *frame)
{
    frame->hides_variables = true;
}

static ICorDebugILFrame *frame_with_variables(const ClrFrame *frame)
{
    return frame->hides_variables ? NULL : frame_object(frame);
}

static ICorDebugValue *fetch_argument(const ClrValue *value)
{
    ICorDebugILFrame *frame = frame_with_variables(value->frame);
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugILFrame, GetArgument, frame, (uint32_t)value->index, &object)
               ? object
               : NULL;
}

ClrValue *clr_frame_argument(const ClrFrame *frame, uint32_t index)
{
    return value_create((ClrValue){frame->process, fetch_argument, .frame = frame, .index = index});
}

static ICorDebugValue *fetch_local(const ClrValue *value)
{
    ICorDebugILFrame *frame = frame_with_variables(value->frame);
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugILFrame, GetLocalVariable, frame, (uint32_t)value->index, &object)
               ? object
               : NULL;
}

ClrValue *clr_frame_local(const ClrFrame *frame, uint32_t index)
{
    return value_create((ClrValue){frame->process, fetch_local, .frame = frame, .index = index});
}

static ICorDebugValue *fetch_returned(const ClrValue *value)
{
    COM_LOCAL ICorDebugILFrame3 *frame = COM_QUERY(ICorDebugILFrame3, frame_object(value->frame));
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugILFrame3, GetReturnValueForILOffset, frame, (uint32_t)value->index,
                        &object)
               ? object
               : NULL;
}

ClrValue *clr_frame_returned(const ClrFrame *frame, uint32_t offset)
{
    return value_create(
        (ClrValue){frame->process, fetch_returned, .frame = frame, .index = offset});
}

void clr_frame_type_arguments(const ClrFrame *frame, ClrTypes *arguments)
{
    COM_LOCAL ICorDebugILFrame2 *generic = COM_QUERY(ICorDebugILFrame2, frame_object(frame));
    COM_LOCAL ICorDebugTypeEnum *all = NULL;
    COM_CALL(ICorDebugILFrame2, EnumerateTypeParameters, generic, &all);
    for (ClrType *argument; COM_NEXT(ICorDebugTypeEnum, all, &argument);)
        VECTOR_PUSH(arguments, hold(frame->process, argument));
}

/* The runtime answers some bad targets with a code for success, other than the plain one. */
bool clr_frame_jump(const ClrFrame *frame, uint32_t offset, Error *error)
{
    const char *action = "set the next statement";
    if (frame->hides_variables) /* The runtime would move them by the same wrong addresses. */
        return FAIL(error, "cannot %s: the runtime does not know where its variables are", action);
    ICorDebugILFrame *object = frame_object(frame);
    HRESULT result = COM_CALL(ICorDebugILFrame, CanSetIP, object, offset);
    if (result > S_OK)
        return FAIL(error, "cannot %s: the evaluation stack is not empty here or there", action);
    if (!com_check(result, action, error) ||
        !com_check(COM_CALL(ICorDebugILFrame, SetIP, object, offset), action, error))
        return false;
    frame->process->epoch++;
    return true;
}

ClrStepper *clr_stepper_create(const ClrFrame *frame, StepKind kind, IlRange range, StepScope scope,
                               Error *error)
{
    ICorDebugILFrame *object = frame_object(frame);
    COM_LOCAL ICorDebugStepper *stepper = NULL;
    if (!com_check(COM_CALL(ICorDebugFrame, CreateStepper, object, &stepper), "step", error))
        return NULL;
    COM_LOCAL ICorDebugStepper2 *settings = COM_QUERY(ICorDebugStepper2, stepper);
    COM_CALL(ICorDebugStepper, SetInterceptMask, stepper,
             scope.with_filters ? INTERCEPT_EXCEPTION_FILTER : INTERCEPT_NONE);
    COM_CALL(ICorDebugStepper, SetUnmappedStopMask, stepper,
             scope.in_machine_code ? STOP_AT_ALL_MANAGED_CODE : STOP_NONE);
    COM_CALL(ICorDebugStepper, SetRangeIL, stepper, !scope.in_machine_code);
    COM_CALL(ICorDebugStepper2, SetJMC, settings, scope.user_code_only);
    HRESULT result = kind == STEP_OUT ? COM_CALL(ICorDebugStepper, StepOut, stepper)
                                      : COM_CALL(ICorDebugStepper, StepRange, stepper,
                                                 kind == STEP_INTO, &range, 1);
    return com_check(result, "step", error) ? com_retain(stepper) : NULL;
}

void clr_stepper_destroy(ClrStepper *stepper)
{
    COM_CALL(ICorDebugStepper, Deactivate, stepper);
    com_release(stepper);
}
