#include "target/stack.h"

#include "target/compiled.h"
#include "target/cordebug/process_private.h"
#include "target/native_code.h"
#include "target/type.h"
#include "target/value.h"

enum {
    MAPPING_EXACT = 0x10,
    STUBFRAME_M2U = 1,
    MOST_INTERNAL_FRAMES = 256,
    INTERCEPT_NONE = 0,
    INTERCEPT_EXCEPTION_FILTER = 2,
    REGISTER_INSTRUCTION_POINTER = 0,
    REGISTER_STACK_POINTER = 1,
    REGISTER_FRAME_POINTER = 2,
    STOP_NONE = 0,
    STOP_AT_ALL_MANAGED_CODE = 0xF, /* Each CorDebugUnmappedStop but STOP_UNMANAGED. */
};

typedef struct WalkedFrame {
    ICorDebugNativeFrame *native;
    ICorDebugILFrame *il;
    TargetNativeCall native_call;
    uint64_t address;
} WalkedFrame;

/* A walk of one thread's stack, which goes only as far as is asked, since a deep one is slow. It
 * starts again when the process has run. */
typedef struct Stack {
    ThreadId thread;
    unsigned epoch;
    uint64_t top; /* The innermost frame's address. An abandoned func-eval lies below it. */
    ICorDebugStackWalk *walk; /* Null at the end. */
    WalkedFrame *frames;      /* So far. */
    size_t count, capacity;
} Stack;

ThreadId target_main_thread(const Target *target)
{
    return (ThreadId)target->main_thread;
}

static void start_walk(Target *target, Stack *stack)
{
    COM_LOCAL ICorDebugThread3 *walkable =
        COM_QUERY(ICorDebugThread3, process_thread(target, stack->thread));
    stack->walk = NULL;
    COM_CALL(ICorDebugThread3, CreateStackWalk, walkable, &stack->walk);
    hold(target, stack->walk);
    stack->epoch = target->epoch;
    stack->count = 0;
}

static void add_frame(Target *target, Stack *stack, WalkedFrame frame)
{
    if (stack->count == stack->capacity) {
        stack->capacity = 2 * stack->capacity + 1;
        WalkedFrame *frames = ARENA_NEW(&target->stop_arena, WalkedFrame, stack->capacity);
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

static TargetNativeCall native_call_at(const Target *target, ICorDebugStackWalk *walk)
{
    ThreadContext context;
    thread_context_init(&context, target_architecture(target), false);
    bool is_known = read_context(walk, &context);
    return (TargetNativeCall){true, is_known ? thread_context_instruction(&context) : 0};
}

static bool walk_on(Stack *stack)
{
    if (COM_CALL(ICorDebugStackWalk, Next, stack->walk) != S_OK)
        stack->walk = NULL;
    return stack->walk;
}

static bool is_funclet(ICorDebugFrame *frame)
{
    COM_LOCAL ICorDebugNativeFrame2 *native_frame = COM_QUERY(ICorDebugNativeFrame2, frame);
    BOOL is_child = false;
    COM_CALL(ICorDebugNativeFrame2, IsChild, native_frame, &is_child);
    return is_child;
}

static bool is_parent(ICorDebugFrame *funclet, ICorDebugFrame *other)
{
    COM_LOCAL ICorDebugNativeFrame2 *child = COM_QUERY(ICorDebugNativeFrame2, funclet);
    COM_LOCAL ICorDebugNativeFrame2 *parent = COM_QUERY(ICorDebugNativeFrame2, other);
    BOOL matches = false;
    return parent &&
           COM_SUCCEEDS(ICorDebugNativeFrame2, IsMatchingParentFrame, child, parent, &matches) &&
           matches;
}

/* A handler is compiled as a funclet, which has a frame of its own, above those that the exception
 * has left. To the user, that and the frame of the code around it are one. Returns the address of
 * the outermost. */
static uint64_t pass_parents(Target *target, Stack *stack, ICorDebugFrame *frame)
{
    while (is_funclet(frame) && walk_on(stack)) {
        ICorDebugFrame *next = NULL;
        COM_CALL(ICorDebugStackWalk, GetFrame, stack->walk, &next);
        frame = is_parent(frame, hold(target, next)) ? next : frame;
    }
    return frame_address(frame);
}

/* The walk stays on the last frame that it gave, because moving on is most of its cost. */
static void walk_to_next_frame(Target *target, Stack *stack)
{
    TargetNativeCall native_call = {0};
    for (bool moves = stack->count; !moves || walk_on(stack); moves = true) {
        COM_LOCAL ICorDebugFrame *frame = NULL;
        if (COM_CALL(ICorDebugStackWalk, GetFrame, stack->walk, &frame) == S_FALSE &&
            !native_call.is_made)
            native_call = native_call_at(target, stack->walk);
        ICorDebugNativeFrame *native = hold(target, COM_QUERY(ICorDebugNativeFrame, frame));
        if (native && frame_address(frame) >= stack->top) {
            stack->top = stack->top ? stack->top : frame_address(frame);
            add_frame(target, stack,
                      (WalkedFrame){native, hold(target, COM_QUERY(ICorDebugILFrame, frame)),
                                    native_call, pass_parents(target, stack, frame)});
            return;
        }
    }
}

static WalkedFrame walk_to(const TargetFrame *frame)
{
    if (!frame || frame->state_machine)
        return (WalkedFrame){0};
    Stack *stack = frame->stack;
    if (stack->epoch != frame->target->epoch)
        start_walk(frame->target, stack);
    while (stack->walk && stack->count <= frame->index)
        walk_to_next_frame(frame->target, stack);
    return frame->index < stack->count ? stack->frames[frame->index] : (WalkedFrame){0};
}

ICorDebugNativeFrame *frame_native(const TargetFrame *frame)
{
    return walk_to(frame).native;
}

ICorDebugILFrame *frame_object(const TargetFrame *frame)
{
    return walk_to(frame).il;
}

ThreadId frame_thread(const TargetFrame *frame)
{
    return frame->stack->thread;
}

static bool describe_frame(ICorDebugILFrame *frame, TargetFrameInfo *info)
{
    COM_LOCAL ICorDebugFunction *function = NULL;
    COM_LOCAL ICorDebugModule *module = NULL;
    uint32_t mapping = 0;
    if (!COM_SUCCEEDS(ICorDebugFrame, GetFunction, frame, &function) ||
        !COM_SUCCEEDS(ICorDebugFunction, GetModule, function, &module) ||
        !COM_SUCCEEDS(ICorDebugFunction, GetToken, function, &info->method) ||
        !COM_SUCCEEDS(ICorDebugILFrame, GetIP, frame, &info->offset, &mapping))
        return false;
    info->module = module;
    info->exact = mapping == MAPPING_EXACT;
    return true;
}

static uint64_t register_of(const TargetFrame *frame, unsigned number)
{
    COM_LOCAL ICorDebugRegisterSet *registers = NULL;
    uint64_t value = 0;
    COM_CALL(ICorDebugNativeFrame, GetRegisterSet, frame_native(frame), &registers);
    COM_CALL(ICorDebugRegisterSet, GetRegisters, registers, (uint64_t)1 << number, 1, &value);
    return value;
}

/* A caller stands just after its call. */
static bool describe_dynamic_frame(const TargetFrame *frame, TargetFrameInfo *info)
{
    bool is_calling = frame->index || walk_to(frame).native_call.is_made;
    uint64_t address = register_of(frame, REGISTER_INSTRUCTION_POINTER) - is_calling;
    CompiledCode code;
    if (!target_compiled_at(frame->target, address, &code) || !code.dynamic_method)
        return false;
    info->dynamic_method = code.dynamic_method;
    if (!target_il_offset_at(frame->target, address, &info->offset) ||
        !native_is_il_offset(info->offset))
        info->offset = UNKNOWN_OFFSET;
    return true;
}

bool target_thread_frame(Target *target, ThreadId thread, const TargetFrame *inner,
                         TargetFrameInfo *info)
{
    TargetFrame *frame = ARENA_NEW(&target->stop_arena, TargetFrame, 1);
    *frame = inner ? (TargetFrame){target, inner->stack, .index = inner->index + 1}
                   : (TargetFrame){target, ARENA_NEW(&target->stop_arena, Stack, 1), .index = 0};
    frame->stack->thread = thread;
    *info = (TargetFrameInfo){.handle = frame};
    for (WalkedFrame walked; (walked = walk_to(frame)).native; frame->index++) {
        info->address = walked.address;
        if (!info->native_call.is_made)
            info->native_call = walked.native_call;
        if (walked.il ? describe_frame(walked.il, info) : describe_dynamic_frame(frame, info))
            return true;
    }
    return false;
}

TargetFrame *target_frame_suspended(Target *target, ThreadId thread, TargetValue *state_machine)
{
    TargetFrame *frame = ARENA_NEW(&target->stop_arena, TargetFrame, 1);
    *frame = (TargetFrame){target, ARENA_NEW(&target->stop_arena, Stack, 1),
                           .state_machine = state_machine};
    frame->stack->thread = thread;
    return frame;
}

bool frame_context(const TargetFrame *frame, ThreadContext *context)
{
    if (!frame_native(frame))
        return false;
    uint64_t wanted = frame_address(COM_UPCAST(ICorDebugFrame, frame_native(frame)));
    COM_LOCAL ICorDebugThread3 *walkable =
        COM_QUERY(ICorDebugThread3, process_thread(frame->target, frame_thread(frame)));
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

/* With a link register, every frame has a frame pointer, and saves the return address above that.
 */
static bool returns_elsewhere(const TargetFrame *callee, const TargetFrame *caller)
{
    uint64_t address, place = register_of(callee, REGISTER_FRAME_POINTER) + sizeof address;
    if (register_of(callee, REGISTER_STACK_POINTER) == register_of(caller, REGISTER_STACK_POINTER))
        return false; /* The callee's prologue has not run, and nothing lies between the two. */
    return !target_read_pointer(callee->target, place, &address) ||
           address != register_of(caller, REGISTER_INSTRUCTION_POINTER);
}

static uint32_t size_by_prologue(const TargetFrame *frame)
{
    CLEANUP(native_code_deinit) NativeCode code = {0};
    uint32_t offset;
    Error ignored;
    return target_frame_native_code(frame, &code, &ignored) &&
                   target_frame_native_offset(frame, &offset)
               ? target_frame_architecture(frame)->measure_frame(buffer_span(&code.bytes), offset)
               : 0;
}

/* Where a call pushes the return address, that lies just below the caller's stack pointer, and the
 * caller's saved frame pointer below that. A direct callee's frame pointer points to the saved one.
 * If the callee has none, its prologue says where its frame ends. */
bool target_frame_has_gap(const TargetFrame *callee, const TargetFrame *caller)
{
    if (target_frame_architecture(callee)->has_link_register)
        return returns_elsewhere(callee, caller);
    uint64_t top = register_of(caller, REGISTER_STACK_POINTER);
    return register_of(callee, REGISTER_FRAME_POINTER) != top - 2 * sizeof top &&
           register_of(callee, REGISTER_STACK_POINTER) + size_by_prologue(callee) !=
               top - sizeof top;
}

/* A walk starts at managed code. That the thread has left it shows only in the internal frames
 * which the runtime keeps on the stack, the innermost first. The internal frame of a call to native
 * code lies within the frame that made the call. */
bool target_frame_is_in_native_call(const TargetFrame *innermost)
{
    COM_LOCAL ICorDebugThread3 *thread =
        COM_QUERY(ICorDebugThread3, process_thread(innermost->target, frame_thread(innermost)));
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

static ICorDebugValue *fetch_thread_object(const TargetValue *value)
{
    ICorDebugThread *thread = process_thread(value->target, (ThreadId)value->index);
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugThread, GetObject, thread, &object) ? object : NULL;
}

TargetValue *target_thread_object(Target *target, ThreadId thread)
{
    return value_create((TargetValue){target, fetch_thread_object, .index = thread});
}

static ICorDebugValue *fetch_exception(const TargetValue *value)
{
    ICorDebugThread *thread = process_thread(value->target, (ThreadId)value->index);
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugThread, GetCurrentException, thread, &object) ? object : NULL;
}

TargetValue *target_thread_exception(Target *target, ThreadId thread)
{
    return value_create((TargetValue){target, fetch_exception, .index = thread});
}

void target_frame_hide_variables(TargetFrame *frame)
{
    frame->hides_variables = true;
}

static ICorDebugILFrame *frame_with_variables(const TargetFrame *frame)
{
    return frame->hides_variables ? NULL : frame_object(frame);
}

static ICorDebugValue *fetch_argument(const TargetValue *value)
{
    ICorDebugILFrame *frame = frame_with_variables(value->frame);
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugILFrame, GetArgument, frame, (uint32_t)value->index, &object)
               ? object
               : NULL;
}

TargetValue *target_frame_argument(const TargetFrame *frame, uint32_t index)
{
    if (frame->state_machine && !index)
        return frame->state_machine;
    return value_create(
        (TargetValue){frame->target, fetch_argument, .frame = frame, .index = index});
}

static ICorDebugValue *fetch_local(const TargetValue *value)
{
    ICorDebugILFrame *frame = frame_with_variables(value->frame);
    ICorDebugValue *object = NULL;
    return COM_SUCCEEDS(ICorDebugILFrame, GetLocalVariable, frame, (uint32_t)value->index, &object)
               ? object
               : NULL;
}

TargetValue *target_frame_local(const TargetFrame *frame, uint32_t index)
{
    return value_create((TargetValue){frame->target, fetch_local, .frame = frame, .index = index});
}

void target_frame_type_arguments(const TargetFrame *frame, TargetTypes *arguments)
{
    if (frame->state_machine)
        target_type_arguments(frame->target, target_value_content(frame->state_machine).type,
                              arguments);
    COM_LOCAL ICorDebugILFrame2 *generic = COM_QUERY(ICorDebugILFrame2, frame_object(frame));
    COM_LOCAL ICorDebugTypeEnum *all = NULL;
    COM_CALL(ICorDebugILFrame2, EnumerateTypeParameters, generic, &all);
    for (TargetType *argument; COM_NEXT(ICorDebugTypeEnum, all, &argument);)
        VECTOR_PUSH(arguments, hold(frame->target, argument));
}

/* For some bad targets, CanSetIP returns a success code other than S_OK. */
bool target_frame_jump(const TargetFrame *frame, uint32_t offset, Error *error)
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
    frame->target->epoch++;
    return true;
}

TargetStepper *target_stepper_create(const TargetFrame *frame, StepKind kind, IlRange range,
                                     StepScope scope, Error *error)
{
    ICorDebugNativeFrame *object = frame_native(frame);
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

void target_stepper_destroy(TargetStepper *stepper)
{
    COM_CALL(ICorDebugStepper, Deactivate, stepper);
    com_release(stepper);
}
