/* The least that a debugger can do: it attaches to the process that its argument names, and
 * continues at once after each event. It shares with ilk only the loading of the runtime's library.
 */
#include <stdio.h>
#include <stdlib.h>

#include "os/thread.h"
#include "target/cordebug/library.h"

enum {
    ON_EXIT_PROCESS = 10, /* A slot of ICorDebugManagedCallback. */
    SLOT_COUNT = 29,
};

typedef struct Handler {
    ComMethod **methods;
    ComMethod *table[SLOT_COUNT];
} Handler;

static Handler first, second;
static Semaphore *exited;

/* Every callback's first argument is the process or its one domain. */
static HRESULT go_on(Handler *self, ICorDebugController *controller)
{
    (void)self;
    return COM_CALL(ICorDebugController, Continue, controller, false);
}

static HRESULT on_exit_process(void)
{
    thread_semaphore_post(exited);
    return S_OK;
}

static uint32_t count_reference(void)
{
    return 1;
}

static HRESULT query(Handler *self, const Guid *id, void **result)
{
    (void)self;
    *result = guid_equal(*id, IID_ICorDebugManagedCallback2)  ? &second
              : guid_equal(*id, IID_ICorDebugManagedCallback) ? &first
                                                              : NULL;
    return *result ? S_OK : E_NOINTERFACE;
}

static void handler_init(Handler *handler)
{
    handler->methods = handler->table;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        handler->table[slot] = (ComMethod *)go_on;
    handler->table[SLOT_IUnknown_QueryInterface] = (ComMethod *)query;
    handler->table[SLOT_IUnknown_AddRef] = (ComMethod *)count_reference;
    handler->table[SLOT_IUnknown_Release] = (ComMethod *)count_reference;
}

int main(int count, char **arguments)
{
    uint32_t id = count == 2 ? (uint32_t)strtoul(arguments[1], NULL, 10) : 0;
    handler_init(&first);
    handler_init(&second);
    first.table[ON_EXIT_PROCESS] = (ComMethod *)on_exit_process;
    exited = thread_semaphore_create();
    ICorDebug *debugger;
    ICorDebugProcess *process;
    uint64_t runtime_address;
    Error error;
    if (!debugging_library_open((ProcessId)id, &debugger, &runtime_address, NULL, &error) ||
        !com_check(COM_CALL(ICorDebug, SetManagedHandler, debugger, (void *)&first),
                   "listen to the runtime", &error) ||
        !com_check(COM_CALL(ICorDebug, DebugActiveProcess, debugger, id, false, &process), "attach",
                   &error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    thread_semaphore_wait(exited);
    _Exit(EXIT_SUCCESS);
}
