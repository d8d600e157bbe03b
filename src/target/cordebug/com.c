#include "target/cordebug/com.h"

ComResult com_invoke(void *object, unsigned slot, const uintptr_t arguments[CALL_WORD_COUNT - 1])
{
    if (!object)
        return library_is_lost() ? COM_NO_ANSWER : COM_NO_INTERFACE;
    uintptr_t words[CALL_WORD_COUNT] = {(uintptr_t)object};
    memcpy(words + 1, arguments, sizeof words - sizeof *words);
    ComResult result;
    return contained_call((*(WordMethod *const **)object)[slot], words, &result) ? result
                                                                                 : COM_NO_ANSWER;
}

Guid com_interface_id(ComInterface interface)
{
    static const Guid ids[] = {
#define INTERFACE(id, ...) GUID_INIT(__VA_ARGS__),
#define METHOD(id, slot, ...)
#include "target/cordebug/cordebug.def"
    };
    return ids[interface];
}

void *com_query(void *object, ComInterface interface)
{
    Guid id = com_interface_id(interface);
    void *result = NULL;
    return COM_SUCCEEDS(UNKNOWN_QUERY, object, &id, &result) ? result : NULL;
}

void *com_retain(void *object)
{
    COM_CALL(UNKNOWN_RETAIN, object);
    return object;
}

void com_release(void *object)
{
    COM_CALL(UNKNOWN_RELEASE, object);
}

void com_release_at(void **object)
{
    com_release(*object);
    *object = NULL;
}

void *com_next(void *enumerator)
{
    void *object = NULL;
    uint32_t count = 0;
    return COM_SUCCEEDS(ENUMERATOR_NEXT, enumerator, 1, &object, &count) && count ? object : NULL;
}

bool com_check(ComResult result, const char *action, Error *error)
{
    static const struct {
        uint32_t code;
        const char *reason;
    } reasons[] = {
        {0x80131301, "the program has ended"},
        {0x80131302, "the program is running"},
        {COM_UNAVAILABLE, "the optimiser has not kept the variable"},
        {0x8013130E, "that is inside a finally block"},
        {0x8013130F, "that is outside this finally block"},
        {0x80131310, "that is inside a catch block"},
        {0x80131312, "the runtime does not allow it from here"},
        {0x80131313, "the thread is not at a place where that is safe"},
        {0x8013131C, "that would enter or leave a filter"},
        {0x8013131E, "that is outside this finally block"},
        {0x8013131F, "that is outside this catch block"},
        {0x8013132E, "another debugger is attached"},
        {0x80131333, "the thread is throwing an exception"},
        {0x80131345, "the JIT keeps no stop there"},
        {0x8013134F, "the program has ended"},
        {0x8013136A, "another profiler holds the runtime's only place for one"},
        {COM_NO_ANSWER, "the runtime does not answer"},
        {0x80131C22, "the thread's stack has overflowed"},
        {0x80131C23, "the thread is not at a place where that is safe"},
        {0x80131C24, "the thread is not at a place where that is safe"},
        {0x80131C25, "the thread is in native code"},
        {0x80131C26, "the thread is in optimised code"},
    };
    if (result >= 0)
        return true;
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (reasons[i].code == (uint32_t)result)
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
