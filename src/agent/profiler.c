/* The agent as the runtime sees it: a profiler, since only a profiler can request ReJIT with a new
 * body. Its two COM objects are static, so they are not reference counted. */
#include "agent/bodies.h"
#include "agent/server.h"

enum {
    COR_PRF_ENABLE_REJIT = 0x40000
};

/* Slots of IClassFactory and ICorProfilerCallback4. */
enum {
    SLOT_CreateInstance = 3,
    SLOT_Shutdown = 4,
    SLOT_InitializeForAttach = 80,
    SLOT_GetReJITParameters = 84,
    SLOT_ReJITError = 86,
    SLOT_COUNT = 89,
};

static VtableEntry *factory_methods[SLOT_COUNT], *profiler_methods[SLOT_COUNT];
static VtableEntry **factory = factory_methods, **profiler = profiler_methods;
static ICorProfilerInfo4 *info;

/* The caller cleans up the arguments in this calling convention, so this can fill any vtable
 * slot. */
static HRESULT do_nothing(void)
{
    return S_OK;
}

/* The first 32 bits of an IID are enough to identify IUnknown, IClassFactory and the callbacks. */
static HRESULT query(void *self, const IID *id, void **result)
{
    static const uint32_t known[] = {0, 1, 0x176FBED1, 0x8A8CC829, 0x4FD2ED52, 0x7B63B2E3};
    *result = NULL;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (id->first == known[i])
            *result = self;
    return *result ? S_OK : E_NOINTERFACE;
}

static HRESULT create_instance(void *self, void *outer, const IID *id, void **result)
{
    (void)self;
    (void)outer;
    return query(&profiler, id, result);
}

static HRESULT on_attach(void *self, IUnknown *runtime, const char *socket_name, uint32_t size)
{
    static const IID IID_ICorProfilerInfo4 = {
        0x0D8FDCAA, 0x6257, 0x47BF, {0xB1, 0xBF, 0x94, 0xDA, 0xC8, 0x84, 0x66, 0xEE}};
    (void)self;
    HRESULT result =
        COM_CALL(IUnknown, QueryInterface, runtime, &IID_ICorProfilerInfo4, (void **)&info);
    if (result >= 0)
        result = COM_CALL(ICorProfilerInfo4, SetEventMask, info, COR_PRF_ENABLE_REJIT);
    return result < 0 ? result : server_start(info, socket_name, size);
}

static HRESULT on_shutdown(void)
{
    server_retire();
    return S_OK;
}

static HRESULT on_rejit_parameters(void *self, ModuleID module, uint32_t token,
                                   ICorProfilerFunctionControl *control)
{
    (void)self;
    return bodies_supply(info, module, token, control);
}

static HRESULT on_rejit_error(void *self, ModuleID module, uint32_t token, uintptr_t function,
                              HRESULT failure)
{
    (void)self;
    (void)module;
    (void)token;
    (void)function;
    bodies_note_failure(failure);
    return S_OK;
}

__attribute__((AGENT_EXPORT)) HRESULT DllGetClassObject(const IID *class, const IID *id,
                                                        void **result);

HRESULT DllGetClassObject(const IID *class, const IID *id, void **result)
{
    (void)class;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        factory_methods[slot] = profiler_methods[slot] = (VtableEntry *)do_nothing;
    factory_methods[SLOT_IUnknown_QueryInterface] = profiler_methods[SLOT_IUnknown_QueryInterface] =
        (VtableEntry *)query;
    factory_methods[SLOT_CreateInstance] = (VtableEntry *)create_instance;
    profiler_methods[SLOT_Shutdown] = (VtableEntry *)on_shutdown;
    profiler_methods[SLOT_InitializeForAttach] = (VtableEntry *)on_attach;
    profiler_methods[SLOT_GetReJITParameters] = (VtableEntry *)on_rejit_parameters;
    profiler_methods[SLOT_ReJITError] = (VtableEntry *)on_rejit_error;
    return query(&factory, id, result);
}
