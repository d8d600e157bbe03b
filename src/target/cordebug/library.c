#include "target/cordebug/library.h"

#include "target/launch/debugging_library.h"
#include "target/lifetime.h"

enum {
    CorDebugVersion_4_0 = 4
};

static SharedLibrary *library;
static uint64_t address_of_runtime;

/* A failure is left for debugging_library_open to meet again, and to report. */
bool target_prepare(uint32_t id)
{
    if (!process_has_runtime_library((ProcessId)id))
        return false;
    Error ignored;
    library = debugging_library_load((ProcessId)id, &address_of_runtime, NULL, &ignored);
    return true;
}

bool debugging_library_open(ProcessId process, ICorDebug **debugger, uint64_t *runtime_address,
                            const Notices *notices, Error *error)
{
    if (!library)
        library = debugging_library_load(process, &address_of_runtime, notices, error);
    if (!library)
        return false;
    *runtime_address = address_of_runtime;
    com_watch_calls();
    HRESULT(*create)
    (int, uint32_t, uint64_t, IUnknown **) =
        shared_library_symbol(library, "CoreCLRCreateCordbObject");
    if (!create)
        return FAIL(error, "the runtime's debugging library lacks CoreCLRCreateCordbObject");
    COM_LOCAL IUnknown *object = NULL;
    if (!com_check(create(CorDebugVersion_4_0, (uint32_t)process, *runtime_address, &object),
                   "create the runtime's debugger", error))
        return false;
    *debugger = COM_QUERY(ICorDebug, object);
    return com_check(COM_CALL(ICorDebug, Initialize, *debugger), "start the runtime's debugger",
                     error);
}

void *data_access_library_symbol(const char *name)
{
    SharedLibrary *data_access = library ? data_access_library_beside(library) : NULL;
    return data_access ? shared_library_symbol(data_access, name) : NULL;
}
