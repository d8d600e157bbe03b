/* The numbers by which the client names frames, values and threads. */
#include "dap/adapter.h"

uint32_t reference_add(Adapter *adapter, ClientReference reference)
{
    ClientReference *kept = ARENA_NEW(session_stop_arena(adapter->session), ClientReference, 1);
    *kept = reference;
    VECTOR_PUSH(&adapter->references, kept);
    return adapter->references_before + (uint32_t)adapter->references.count;
}

ClientReference *reference_find(Adapter *adapter, uint32_t number, unsigned kinds, Error *error)
{
    Session *session = adapter->session;
    if (!session_require_stop(session, error))
        return NULL;
    uint32_t index = number - adapter->references_before - 1;
    ClientReference *found =
        index < adapter->references.count ? adapter->references.items[index] : NULL;
    if (!found || !(found->kind & kinds)) {
        error_format(error, "%u is not the number of such a thing at this stop", number);
        return NULL;
    }
    session_select_thread(session,
                          found->frame ? found->frame->thread : session_stop(session)->thread);
    return found;
}

void references_forget(Adapter *adapter)
{
    adapter->references_before += (uint32_t)adapter->references.count;
    adapter->references_before %= INT32_MAX / 2;
    adapter->references.count = 0;
}

bool select_thread(Adapter *adapter, const json_t *arguments, Error *error)
{
    Session *session = adapter->session;
    uint32_t thread;
    if (!READ_FIELDS(arguments, error, REQUIRED("threadId", &thread)) ||
        !session_require_stop(session, error))
        return false;
    session_select_thread(session, thread);
    return session_thread(session, thread) || FAIL(error, "there is no thread %u", thread);
}
