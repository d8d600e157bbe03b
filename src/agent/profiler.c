/* The agent as the runtime sees it: a profiler, since only one of those may have a method compiled
 * again from another body. Its two objects are static, and so count no references. */
#include "agent/bodies.h"
#include "agent/server.h"

enum {
    ENABLE_REJIT = 0x40000
};

/* Slots of IClassFactory and ICorProfilerCallback4. */
enum {
    CREATE_INSTANCE = 3,
    ON_SHUTDOWN = 4,
    ON_ATTACH = 80,
    ON_REJIT_PARAMETERS = 84,
    ON_REJIT_ERROR = 86,
    SLOT_COUNT = 89,
};

static Method *factory_methods[SLOT_COUNT], *profiler_methods[SLOT_COUNT];
static Method **factory = factory_methods, **profiler = profiler_methods;
static void *info;

/* The caller removes the arguments, so this stands for any method. */
static Result do_nothing(void)
{
    return RESULT_OK;
}

/* The first words of the GUIDs tell them apart: IUnknown, IClassFactory, and the callbacks. */
static Result query(void *self, const InterfaceId *id, void **result)
{
    static const uint32_t known[] = {0, 1, 0x176FBED1, 0x8A8CC829, 0x4FD2ED52, 0x7B63B2E3};
    *result = NULL;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (id->first == known[i])
            *result = self;
    return *result ? RESULT_OK : RESULT_NO_INTERFACE;
}

static Result create_instance(void *self, void *outer, const InterfaceId *id, void **result)
{
    (void)self;
    (void)outer;
    return query(&profiler, id, result);
}

static Result on_attach(void *self, void *runtime, const char *socket_name, uint32_t size)
{
    static const InterfaceId info_id = {
        0x0D8FDCAA, 0x6257, 0x47BF, {0xB1, 0xBF, 0x94, 0xDA, 0xC8, 0x84, 0x66, 0xEE}};
    (void)self;
    Result result = CALL(QUERY, runtime, &info_id, &info);
    if (result >= 0)
        result = CALL(SET_EVENT_MASK, info, ENABLE_REJIT);
    return result < 0 ? result : server_start(info, socket_name, size);
}

static Result on_shutdown(void)
{
    server_retire();
    return RESULT_OK;
}

static Result on_rejit_parameters(void *self, ModuleId module, uint32_t token, void *control)
{
    (void)self;
    return bodies_supply(info, module, token, control);
}

static Result on_rejit_error(void *self, ModuleId module, uint32_t token, uintptr_t function,
                             Result failure)
{
    (void)self;
    (void)module;
    (void)token;
    (void)function;
    bodies_note_failure(failure);
    return RESULT_OK;
}

__attribute__((visibility("default"))) Result
DllGetClassObject(const InterfaceId *class, const InterfaceId *id, void **result);

Result DllGetClassObject(const InterfaceId *class, const InterfaceId *id, void **result)
{
    (void)class;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        factory_methods[slot] = profiler_methods[slot] = (Method *)do_nothing;
    factory_methods[SLOT_QUERY] = profiler_methods[SLOT_QUERY] = (Method *)query;
    factory_methods[CREATE_INSTANCE] = (Method *)create_instance;
    profiler_methods[ON_SHUTDOWN] = (Method *)on_shutdown;
    profiler_methods[ON_ATTACH] = (Method *)on_attach;
    profiler_methods[ON_REJIT_PARAMETERS] = (Method *)on_rejit_parameters;
    profiler_methods[ON_REJIT_ERROR] = (Method *)on_rejit_error;
    return query(&factory, id, result);
}
