#include "target/cordebug/stack.h"

#include "target/cordebug/process_private.h"

enum {
    MAPPING_EXACT = 0x10,
    FRAME_IS_NATIVE = 1,
    INTERNAL_CALL_TO_NATIVE = 1,
    MOST_INTERNAL_FRAMES = 256,
    INTERCEPT_NONE = 0,
    INTERCEPT_FILTERS = 2,
    STACK_POINTER = 1,
    FRAME_POINTER = 2,
    STOP_AT_NOTHING_UNMAPPED = 0,
    STOP_AT_ALL_MANAGED_CODE = 0xF,
};

typedef struct Walked {
    void *frame; /* ICorDebugILFrame. */
    ClrNativeCall native_call;
} Walked;

/* A walk of one thread's stack, which goes only as far as is asked, since a deep one is slow. It
 * starts again when the process has run. */
typedef struct Stack {
    ClrThreadId thread;
    unsigned epoch;
    uint64_t top;   /* The innermost frame's address. A call that we left behind lies below it. */
    void *walk;     /* Null at the end. */
    Walked *frames; /* So far. */
    size_t count, capacity;
} Stack;

static void start_walk(ClrProcess *process, Stack *stack)
{
    COM_LOCAL walkable = com_query(process_thread(process, stack->thread), INTERFACE_THREAD3);
    stack->walk = NULL;
    COM_CALL(THREAD3_CREATE_WALK, walkable, &stack->walk);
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

uint64_t frame_address(void *object)
{
    uint64_t innermost_address, address = 0;
    COM_CALL(FRAME_STACK_RANGE, object, &innermost_address, &address);
    return address;
}

static bool read_context(void *walk, uint32_t parts, ThreadContext *context)
{
    uint32_t size = 0;
    return COM_SUCCEEDS(WALK_CONTEXT, walk, parts, sizeof *context, &size, context);
}

static ClrNativeCall native_call_at(void *walk)
{
    ThreadContext context = {0};
    bool is_known = read_context(walk, CONTEXT_CONTROL_AND_INTEGERS, &context);
    return (ClrNativeCall){true, is_known ? context.instruction : 0};
}

/* The walk stays on the last frame that it gave, because moving on is most of its cost. */
static void walk_to_next_frame(ClrProcess *process, Stack *stack)
{
    ClrNativeCall native_call = {0};
    for (bool moves = stack->count; stack->walk; moves = true) {
        if (moves && COM_CALL(WALK_NEXT, stack->walk) != COM_OK) {
            stack->walk = NULL;
            return;
        }
        COM_LOCAL frame = NULL;
        if (COM_CALL(WALK_FRAME, stack->walk, &frame) == FRAME_IS_NATIVE && !native_call.is_made)
            native_call = native_call_at(stack->walk);
        void *il_frame = hold(process, com_query(frame, INTERFACE_IL_FRAME));
        if (il_frame && frame_address(il_frame) >= stack->top) {
            stack->top = stack->top ? stack->top : frame_address(il_frame);
            add_frame(process, stack, (Walked){il_frame, native_call});
            return;
        }
    }
}

void *frame_object(const ClrFrame *frame)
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

static bool describe_frame(void *frame, ClrFrameInfo *info)
{
    COM_LOCAL function = NULL;
    COM_LOCAL module = NULL;
    uint32_t mapping = 0;
    if (!COM_SUCCEEDS(FRAME_FUNCTION, frame, &function) ||
        !COM_SUCCEEDS(FUNCTION_MODULE, function, &module) ||
        !COM_SUCCEEDS(FUNCTION_TOKEN, function, &info->method) ||
        !COM_SUCCEEDS(IL_FRAME_OFFSET, frame, &info->offset, &mapping))
        return false;
    info->address = frame_address(frame);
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

bool frame_context(const ClrFrame *frame, uint32_t parts, ThreadContext *context)
{
    uint64_t wanted = frame_address(frame_object(frame));
    COM_LOCAL walkable =
        com_query(process_thread(frame->process, frame_thread(frame)), INTERFACE_THREAD3);
    COM_LOCAL walk = NULL;
    COM_CALL(THREAD3_CREATE_WALK, walkable, &walk);
    do {
        COM_LOCAL each = NULL;
        if (COM_SUCCEEDS(WALK_FRAME, walk, &each) && frame_address(each) == wanted)
            return read_context(walk, parts, context);
    } while (COM_CALL(WALK_NEXT, walk) == COM_OK);
    return false;
}

static uint64_t register_of(const ClrFrame *frame, unsigned number)
{
    COM_LOCAL native_frame = com_query(frame_object(frame), INTERFACE_NATIVE_FRAME);
    COM_LOCAL registers = NULL;
    uint64_t value = 0;
    COM_CALL(NATIVE_FRAME_REGISTERS, native_frame, &registers);
    COM_CALL(REGISTERS_READ, registers, (uint64_t)1 << number, 1, &value);
    return value;
}

/* Below the caller's stack lies the return address; and then its frame pointer, to which that of
 * the callee points, unless the callee has no frame. */
bool clr_frame_has_gap(const ClrFrame *callee, const ClrFrame *caller)
{
    uint64_t top = register_of(caller, STACK_POINTER);
    return register_of(callee, FRAME_POINTER) != top - 2 * sizeof top &&
           register_of(callee, STACK_POINTER) != top - sizeof top;
}

/* A walk starts at managed code. That the thread has left it shows only in the marks which the
 * runtime keeps on the stack, the innermost first. A call's mark lies in the frame that made it. */
bool clr_frame_is_in_native_call(const ClrFrame *innermost)
{
    COM_LOCAL thread =
        com_query(process_thread(innermost->process, frame_thread(innermost)), INTERFACE_THREAD3);
    void *marks[MOST_INTERNAL_FRAMES] = {0};
    uint32_t count = 0, kind = 0;
    uint64_t mark = 0;
    COM_CALL(THREAD3_INTERNAL_FRAMES, thread, MOST_INTERNAL_FRAMES, &count, marks);
    COM_LOCAL first = com_query(marks[0], INTERFACE_INTERNAL_FRAME);
    COM_CALL(INTERNAL_FRAME_KIND, first, &kind);
    COM_CALL(INTERNAL_FRAME2_ADDRESS, marks[0], &mark);
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        com_release(marks[i]);
    return kind == INTERNAL_CALL_TO_NATIVE && mark < register_of(innermost, FRAME_POINTER);
}

static void *fetch_thread_object(const ClrValue *value)
{
    void *thread = process_thread(value->process, (ClrThreadId)value->index), *object = NULL;
    return COM_SUCCEEDS(THREAD_OBJECT, thread, &object) ? object : NULL;
}

ClrValue *clr_thread_object(ClrProcess *process, ClrThreadId thread)
{
    return value_create((ClrValue){process, fetch_thread_object, .index = thread});
}

static void *fetch_exception(const ClrValue *value)
{
    void *thread = process_thread(value->process, (ClrThreadId)value->index), *object = NULL;
    return COM_SUCCEEDS(THREAD_EXCEPTION, thread, &object) ? object : NULL;
}

ClrValue *clr_thread_exception(ClrProcess *process, ClrThreadId thread)
{
    return value_create((ClrValue){process, fetch_exception, .index = thread});
}

void clr_frame_hide_variables(ClrFrame *frame)
{
    frame->hides_variables = true;
}

static void *frame_with_variables(const ClrFrame *frame)
{
    return frame->hides_variables ? NULL : frame_object(frame);
}

static void *fetch_argument(const ClrValue *value)
{
    void *frame = frame_with_variables(value->frame), *object = NULL;
    return COM_SUCCEEDS(IL_FRAME_ARGUMENT, frame, (uint32_t)value->index, &object) ? object : NULL;
}

ClrValue *clr_frame_argument(const ClrFrame *frame, uint32_t index)
{
    return value_create((ClrValue){frame->process, fetch_argument, .frame = frame, .index = index});
}

static void *fetch_local(const ClrValue *value)
{
    void *frame = frame_with_variables(value->frame), *object = NULL;
    return COM_SUCCEEDS(IL_FRAME_LOCAL, frame, (uint32_t)value->index, &object) ? object : NULL;
}

ClrValue *clr_frame_local(const ClrFrame *frame, uint32_t index)
{
    return value_create((ClrValue){frame->process, fetch_local, .frame = frame, .index = index});
}

static void *fetch_returned(const ClrValue *value)
{
    COM_LOCAL frame = com_query(frame_object(value->frame), INTERFACE_IL_FRAME3);
    void *object = NULL;
    return COM_SUCCEEDS(IL_FRAME3_RETURNED, frame, (uint32_t)value->index, &object) ? object : NULL;
}

ClrValue *clr_frame_returned(const ClrFrame *frame, uint32_t offset)
{
    return value_create(
        (ClrValue){frame->process, fetch_returned, .frame = frame, .index = offset});
}

void clr_frame_type_arguments(const ClrFrame *frame, ClrTypes *arguments)
{
    COM_LOCAL generic = com_query(frame_object(frame), INTERFACE_IL_FRAME2);
    COM_LOCAL all = NULL;
    COM_CALL(IL_FRAME2_TYPE_ARGUMENTS, generic, &all);
    for (ClrType *argument; (argument = hold(frame->process, com_next(all)));)
        VECTOR_PUSH(arguments, argument);
}

/* The runtime answers some bad targets with a code for success, other than the plain one. */
bool clr_frame_jump(const ClrFrame *frame, uint32_t offset, Error *error)
{
    const char *action = "set the next statement";
    if (frame->hides_variables) /* The runtime would move them by the same wrong addresses. */
        return FAIL(error, "cannot %s: the runtime does not know where its variables are", action);
    void *object = frame_object(frame);
    ComResult result = COM_CALL(IL_FRAME_CAN_SET_OFFSET, object, offset);
    if (result > COM_OK)
        return FAIL(error, "cannot %s: the evaluation stack is not empty here or there", action);
    if (!com_check(result, action, error) ||
        !com_check(COM_CALL(IL_FRAME_SET_OFFSET, object, offset), action, error))
        return false;
    frame->process->epoch++;
    return true;
}

ClrStepper *clr_stepper_create(const ClrFrame *frame, StepKind kind, IlRange range, StepScope scope,
                               Error *error)
{
    void *object = frame_object(frame);
    COM_LOCAL stepper = NULL;
    if (!com_check(COM_CALL(FRAME_CREATE_STEPPER, object, &stepper), "step", error))
        return NULL;
    COM_LOCAL settings = com_query(stepper, INTERFACE_STEPPER2);
    COM_CALL(STEPPER_SET_INTERCEPT_MASK, stepper,
             scope.with_filters ? INTERCEPT_FILTERS : INTERCEPT_NONE);
    COM_CALL(STEPPER_SET_UNMAPPED_MASK, stepper,
             scope.in_machine_code ? STOP_AT_ALL_MANAGED_CODE : STOP_AT_NOTHING_UNMAPPED);
    COM_CALL(STEPPER_SET_RANGE_IS_IL, stepper, !scope.in_machine_code);
    COM_CALL(STEPPER2_SET_MY_CODE, settings, scope.user_code_only);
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
