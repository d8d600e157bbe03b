#include "target/cordebug/com.h"

#include <stdatomic.h>

/* Nearly all the library's methods take integers and pointers, and ignore any that they do not
 * need. */
typedef HRESULT WordMethod(void *, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                           uintptr_t);

static _Atomic uint64_t call_edges; /* It is odd during a watched call. */
static _Thread_local bool is_watched;

void com_watch_calls(void)
{
    is_watched = true;
}

uint64_t com_watched_call(void)
{
    uint64_t edges = call_edges;
    return edges % 2 ? edges : 0;
}

/* Calls can nest through the library's callbacks. Only the outermost call is counted. */
static bool enter_call(void)
{
    bool counts = is_watched && !com_watched_call();
    call_edges += counts;
    return counts;
}

static void leave_call(const bool *counts)
{
    call_edges += *counts;
}

HRESULT com_invoke(void *object, unsigned slot, const uintptr_t arguments[COM_ARGUMENT_COUNT])
{
    if (!object)
        return E_NOINTERFACE;
    __attribute__((unused)) CLEANUP(leave_call) bool counts = enter_call();
    return (*(WordMethod *const **)object)[slot](object, arguments[0], arguments[1], arguments[2],
                                                 arguments[3], arguments[4], arguments[5]);
}

HRESULT com_invoke_for_type(void *object, unsigned slot, COR_TYPEID type,
                            const uintptr_t arguments[3])
{
    typedef HRESULT TypeMethod(void *, COR_TYPEID, uintptr_t, uintptr_t, uintptr_t);
    if (!object)
        return E_NOINTERFACE;
    __attribute__((unused)) CLEANUP(leave_call) bool counts = enter_call();
    return (*(TypeMethod *const **)object)[slot](object, type, arguments[0], arguments[1],
                                                 arguments[2]);
}

void *com_query(void *object, const Guid *id)
{
    void *result = NULL;
    return COM_SUCCEEDS(IUnknown, QueryInterface, (IUnknown *)object, id, &result) ? result : NULL;
}

void *com_retain(void *object)
{
    COM_CALL(IUnknown, AddRef, (IUnknown *)object);
    return object;
}

void com_release(void *object)
{
    COM_CALL(IUnknown, Release, (IUnknown *)object);
}

void com_release_at(void *variable)
{
    IUnknown *object;
    memcpy(&object, variable, sizeof(IUnknown *));
    com_release(object);
}

bool com_check(HRESULT result, const char *action, Error *error)
{
    static const struct {
        HRESULT code;
        const char *reason;
    } reasons[] = {
        {CORDBG_E_PROCESS_TERMINATED, "the program has ended"},
        {CORDBG_E_PROCESS_NOT_SYNCHRONIZED, "the program is running"},
        {CORDBG_E_IL_VAR_NOT_AVAILABLE, "the optimiser has not kept the variable"},
        {CORDBG_E_CANT_SET_IP_INTO_FINALLY, "that is inside a finally block"},
        {CORDBG_E_CANT_SET_IP_OUT_OF_FINALLY, "that is outside this finally block"},
        {CORDBG_E_CANT_SET_IP_INTO_CATCH, "that is inside a catch block"},
        {CORDBG_E_SET_IP_IMPOSSIBLE, "the runtime does not allow it from here"},
        {CORDBG_E_FUNC_EVAL_BAD_START_POINT, "the thread is not at a place where that is safe"},
        {CORDBG_E_CANT_SETIP_INTO_OR_OUT_OF_FILTER, "that would enter or leave a filter"},
        {CORDBG_E_CANT_SET_IP_OUT_OF_FINALLY_ON_WIN64, "that is outside this finally block"},
        {CORDBG_E_CANT_SET_IP_OUT_OF_CATCH_ON_WIN64, "that is outside this catch block"},
        {CORDBG_E_DEBUGGER_ALREADY_ATTACHED, "another debugger is attached"},
        {CORDBG_E_SET_IP_NOT_ALLOWED_ON_EXCEPTION, "the thread is throwing an exception"},
        {CORDBG_E_UNABLE_TO_SET_BREAKPOINT, "the JIT keeps no stop there"},
        {CORDBG_E_OBJECT_NEUTERED, "the program has ended"},
        {CORPROF_E_PROFILER_ALREADY_ACTIVE,
         "another profiler holds the runtime's only place for one"},
        {CORDBG_E_TIMEOUT, "the runtime does not answer"},
        {CORDBG_E_ILLEGAL_IN_STACK_OVERFLOW, "the thread's stack has overflowed"},
        {CORDBG_E_ILLEGAL_AT_GC_UNSAFE_POINT, "the thread is not at a place where that is safe"},
        {CORDBG_E_ILLEGAL_IN_PROLOG, "the thread is not at a place where that is safe"},
        {CORDBG_E_ILLEGAL_IN_NATIVE_CODE, "the thread is in native code"},
        {CORDBG_E_ILLEGAL_IN_OPTIMIZED_CODE, "the thread is in optimised code"},
    };
    if (result >= 0)
        return true;
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (reasons[i].code == result)
            return FAIL(error, "cannot %s: %s", action, reasons[i].reason);
    return FAIL(error, "cannot %s: the runtime answered with error 0x%08X", action,
                (unsigned)result);
}

void *com_pool_add(ComPool *pool, void *object)
{
    if (object)
        VECTOR_PUSH(pool, object);
    return object;
}

void com_pool_deinit(ComPool *pool)
{
    VECTOR_EACH (object, pool)
        com_release(*object);
    vector_deinit(pool);
    *pool = (ComPool){0};
}
