#include "target/cordebug/call.h"

#include "target/cordebug/process_private.h"

enum {
    THREAD_RUN,
    THREAD_SUSPEND,
};

enum {
    USER_STATE_WAITING = 0x20
};

static void *fetch_literal(const ClrValue *value)
{
    COM_LOCAL evaluation = NULL;
    void *object = NULL;
    COM_CALL(THREAD_CREATE_EVALUATION, value->owner, &evaluation);
    COM_CALL(EVALUATION_CREATE_VALUE, evaluation, value->element, NULL, &object);
    COM_LOCAL plain =
        value->element == ELEMENT_CLASS ? NULL : com_query(object, INTERFACE_PLAIN_VALUE);
    COM_CALL(PLAIN_VALUE_WRITE, plain, &value->index);
    return object;
}

ClrValue *clr_literal(ClrProcess *process, ClrThreadId thread, ElementType element, uint64_t bits)
{
    return value_create((ClrValue){process, fetch_literal, .owner = process_thread(process, thread),
                                   .index = bits, .element = element});
}

static ComResult start_method(void *evaluation, const ClrCall *call)
{
    CLEANUP(vector_deinit) ComPool arguments = {0};
    VECTOR_EACH (argument, &call->arguments)
        if (!com_pool_add(&arguments, value_variable(*argument)))
            return COM_UNAVAILABLE;
    VECTOR_RESERVE(&arguments, 1); /* A constructor is refused without a list, even an empty one. */
    COM_LOCAL function = NULL;
    ComResult result = COM_CALL(MODULE_FUNCTION, call->module, call->token, &function);
    if (result < 0)
        return result;
    const ClrTypes *types = &call->type_arguments;
    return call->kind == CLR_CALL_METHOD
               ? COM_CALL(EVALUATION2_CALL, evaluation, function, (uint32_t)types->count,
                          types->items, (uint32_t)arguments.count, arguments.items)
               : COM_CALL(EVALUATION2_CONSTRUCT, evaluation, function, (uint32_t)types->count,
                          types->items, (uint32_t)arguments.count, arguments.items);
}

static ComResult start_blank(void *evaluation, const ClrCall *call)
{
    COM_LOCAL definition = NULL;
    ComResult result = COM_CALL(MODULE_CLASS, call->module, call->token, &definition);
    return result < 0 ? result
                      : COM_CALL(EVALUATION2_NEW_BLANK, evaluation, definition,
                                 (uint32_t)call->type_arguments.count, call->type_arguments.items);
}

static ComResult start(void *evaluation, const ClrCall *call)
{
    switch (call->kind) {
    case CLR_CALL_NEW_BLANK:
        return start_blank(evaluation, call);
    case CLR_CALL_NEW_STRING:
        return COM_CALL(EVALUATION2_NEW_STRING, evaluation,
                        call->units.size ? (const void *)call->units.data : u"",
                        (uint32_t)(call->units.size / sizeof(uint16_t)));
    default:
        return start_method(evaluation, call);
    }
}

bool clr_call_begin(ClrProcess *process, ClrThreadId thread_id, const ClrCall *call, Error *error)
{
    const char *action = "run the program's code";
    void *thread = process_thread(process, thread_id);
    uint32_t state = 0;
    if (COM_SUCCEEDS(THREAD_USER_STATE, thread, &state) && state & USER_STATE_WAITING)
        return FAIL(error, "cannot %s: the thread is waiting", action);
    VECTOR_EACH (type, &call->type_arguments)
        if (!*type)
            return FAIL(error, "cannot %s: a type that it needs is not loaded", action);
    COM_LOCAL plain = NULL;
    if (!com_check(COM_CALL(THREAD_CREATE_EVALUATION, thread, &plain), action, error))
        return false;
    COM_LOCAL evaluation = com_query(plain, INTERFACE_EVALUATION2);
    if (!com_check(start(evaluation, call), action, error))
        return false;
    process->evaluation = com_retain(plain);
    COM_CALL(PROCESS_SET_THREADS_STATE, process->controller, THREAD_SUSPEND, thread);
    return true;
}

bool clr_call_is_blocked(const ClrProcess *process, ClrThreadId thread)
{
    return thread_state(process->id, (pid_t)thread) == 'S';
}

void clr_call_release_others(ClrProcess *process)
{
    COM_CALL(PROCESS_SET_THREADS_STATE, process->controller, THREAD_RUN, NULL);
}

void clr_call_hold_all(ClrProcess *process)
{
    COM_CALL(PROCESS_SET_THREADS_STATE, process->controller, THREAD_SUSPEND, NULL);
}

void clr_call_hold_thread(ClrProcess *process, ClrThreadId thread)
{
    void *object = process_thread(process, thread);
    COM_CALL(THREAD_SET_STATE, object, THREAD_SUSPEND);
}

void clr_call_abort(ClrProcess *process)
{
    COM_CALL(EVALUATION_ABORT, process->evaluation);
}

void clr_call_settle_thread(const ClrProcess *process, ClrThreadId thread)
{
    thread_nudge(process->id, (pid_t)thread);
}

/* An object comes back in a handle, and so does a struct, in a box. */
ClrValue *clr_call_end(ClrProcess *process)
{
    void *evaluation = hold(process, process->evaluation), *result = NULL;
    process->evaluation = NULL;
    clr_call_release_others(process);
    if (COM_CALL(EVALUATION_RESULT, evaluation, &result) != COM_OK)
        return NULL;
    com_pool_add(&process->handles, com_query(result, INTERFACE_HANDLE));
    return value_adopt(process, result);
}
