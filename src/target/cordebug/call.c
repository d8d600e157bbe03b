#include "target/call.h"

#include "target/cordebug/process_private.h"
#include "target/launch/namespaces.h"
#include "target/stack.h"

enum {
    THREAD_RUN,
    THREAD_SUSPEND,
};

enum {
    USER_WAIT_SLEEP_JOIN = 0x20
};

static ICorDebugValue *fetch_literal(const TargetValue *value)
{
    COM_LOCAL ICorDebugEval *evaluation = NULL;
    ICorDebugValue *object = NULL;
    COM_CALL(ICorDebugThread, CreateEval, value->thread, &evaluation);
    COM_CALL(ICorDebugEval, CreateValue, evaluation, value->element, NULL, &object);
    COM_LOCAL ICorDebugGenericValue *plain =
        value->element == ELEMENT_CLASS ? NULL : COM_QUERY(ICorDebugGenericValue, object);
    COM_CALL(ICorDebugGenericValue, SetValue, plain, &value->index);
    return object;
}

TargetValue *target_literal(Target *target, ThreadId thread, ElementType element, uint64_t bits)
{
    return value_create((TargetValue){target, fetch_literal,
                                      .thread = process_thread(target, thread), .index = bits,
                                      .element = element});
}

static HRESULT start_method(ICorDebugEval2 *evaluation, const TargetCall *call)
{
    CLEANUP(vector_deinit) VECTOR(ICorDebugValue *) arguments = {0};
    VECTOR_EACH (argument, &call->arguments) {
        VECTOR_PUSH(&arguments, value_variable(*argument));
        if (!*VECTOR_LAST(&arguments))
            return CORDBG_E_IL_VAR_NOT_AVAILABLE;
    }
    VECTOR_RESERVE(&arguments, 1); /* A constructor is refused without a list, even an empty one. */
    COM_LOCAL ICorDebugFunction *function = NULL;
    HRESULT result =
        COM_CALL(ICorDebugModule, GetFunctionFromToken, call->module, call->token, &function);
    if (result < 0)
        return result;
    const TargetTypes *types = &call->type_arguments;
    return call->kind == TARGET_CALL_METHOD
               ? COM_CALL(ICorDebugEval2, CallParameterizedFunction, evaluation, function,
                          (uint32_t)types->count, types->items, (uint32_t)arguments.count,
                          arguments.items)
               : COM_CALL(ICorDebugEval2, NewParameterizedObject, evaluation, function,
                          (uint32_t)types->count, types->items, (uint32_t)arguments.count,
                          arguments.items);
}

static HRESULT start_blank(ICorDebugEval2 *evaluation, const TargetCall *call)
{
    COM_LOCAL ICorDebugClass *definition = NULL;
    HRESULT result =
        COM_CALL(ICorDebugModule, GetClassFromToken, call->module, call->token, &definition);
    return result < 0 ? result
                      : COM_CALL(ICorDebugEval2, NewParameterizedObjectNoConstructor, evaluation,
                                 definition, (uint32_t)call->type_arguments.count,
                                 call->type_arguments.items);
}

static HRESULT start(ICorDebugEval2 *evaluation, const TargetCall *call)
{
    switch (call->kind) {
    case TARGET_CALL_NEW_BLANK:
        return start_blank(evaluation, call);
    case TARGET_CALL_NEW_STRING:
        return COM_CALL(ICorDebugEval2, NewStringWithLength, evaluation,
                        call->units.size ? (const void *)call->units.data : u"",
                        (uint32_t)(call->units.size / sizeof(uint16_t)));
    default:
        return start_method(evaluation, call);
    }
}

bool target_call_begin(Target *target, ThreadId thread_id, const TargetCall *call, Error *error)
{
    const char *action = "run the program's code";
    ICorDebugThread *thread = process_thread(target, thread_id);
    uint32_t state = 0;
    if (COM_SUCCEEDS(ICorDebugThread, GetUserState, thread, &state) && state & USER_WAIT_SLEEP_JOIN)
        return FAIL(error, "cannot %s: the thread is waiting", action);
    VECTOR_EACH (type, &call->type_arguments)
        if (!*type)
            return FAIL(error, "cannot %s: a type that it needs is not loaded", action);
    COM_LOCAL ICorDebugEval *plain = NULL;
    if (!com_check(COM_CALL(ICorDebugThread, CreateEval, thread, &plain), action, error))
        return false;
    COM_LOCAL ICorDebugEval2 *evaluation = COM_QUERY(ICorDebugEval2, plain);
    if (!com_check(start(evaluation, call), action, error))
        return false;
    target->evaluation = com_retain(plain);
    COM_CALL(ICorDebugController, SetAllThreadsDebugState, target->controller, THREAD_SUSPEND,
             thread);
    COM_CALL(ICorDebugThread, SetDebugState, thread, THREAD_RUN);
    return true;
}

bool target_call_is_blocked(const Target *target, ThreadId thread)
{
    return thread_is_asleep(target->id, process_outer_thread(target->id, (ProcessId)thread));
}

void target_call_release_others(Target *target)
{
    COM_CALL(ICorDebugController, SetAllThreadsDebugState, target->controller, THREAD_RUN, NULL);
    VECTOR_EACH (thread, &target->frozen)
        target_call_hold_thread(target, *thread);
}

void target_thread_freeze(Target *target, ThreadId thread, bool is_frozen)
{
    VECTOR_REMOVE_IF(each, &target->frozen, *each == thread);
    if (is_frozen)
        VECTOR_PUSH(&target->frozen, thread);
    ICorDebugThread *object = process_thread(target, thread);
    COM_CALL(ICorDebugThread, SetDebugState, object, is_frozen ? THREAD_SUSPEND : THREAD_RUN);
}

bool target_thread_is_frozen(const Target *target, ThreadId thread)
{
    VECTOR_EACH (each, &target->frozen)
        if (*each == thread)
            return true;
    return false;
}

void target_call_hold_all(Target *target)
{
    COM_CALL(ICorDebugController, SetAllThreadsDebugState, target->controller, THREAD_SUSPEND,
             NULL);
}

void target_call_hold_thread(Target *target, ThreadId thread)
{
    ICorDebugThread *object = process_thread(target, thread);
    COM_CALL(ICorDebugThread, SetDebugState, object, THREAD_SUSPEND);
}

void target_call_abort(Target *target)
{
    COM_CALL(ICorDebugEval, Abort, target->evaluation);
}

void target_call_settle_thread(const Target *target, ThreadId thread)
{
    thread_nudge(target->id, process_outer_thread(target->id, (ProcessId)thread));
}

/* An object comes back in a handle, and so does a struct, in a box. */
TargetValue *target_call_end(Target *target)
{
    ICorDebugEval *evaluation = hold(target, target->evaluation);
    ICorDebugValue *result = NULL;
    target->evaluation = NULL;
    target_call_release_others(target);
    if (COM_CALL(ICorDebugEval, GetResult, evaluation, &result) != S_OK)
        return NULL;
    hold_handle(target, COM_QUERY(ICorDebugHandleValue, result));
    return value_adopt(target, result);
}
