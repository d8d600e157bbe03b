#include "target/cordebug/callbacks.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/unicode.h"
#include "target/cordebug/com.h"
#include "target/event.h"

/* Vtable slots of ICorDebugManagedCallback: ON_STEP_COMPLETE is StepComplete, and so on. */
enum {
    ON_BREAKPOINT = 3,
    ON_STEP_COMPLETE = 4,
    ON_BREAK = 5,
    ON_EVAL_COMPLETE = 7,
    ON_EVAL_EXCEPTION = 8,
    ON_EXIT_PROCESS = 10,
    ON_CREATE_THREAD = 11,
    ON_EXIT_THREAD = 12,
    ON_LOAD_MODULE = 13,
    ON_UNLOAD_MODULE = 14,
    ON_LOAD_CLASS = 15,
    ON_DEBUGGER_ERROR = 17,
    ON_LOG_MESSAGE = 18,
    ON_UPDATE_MODULE_SYMBOLS = 26,
    ON_BREAKPOINT_SET_ERROR = 28,
    SLOT_COUNT,
};

/* A vtable slot of ICorDebugManagedCallback2. */
enum {
    ON_EXCEPTION = 7
};

enum {
    STEP_NORMAL = 0
};

/* One of the object's two interfaces. */
typedef struct CallbackInterface {
    ComMethod **methods;
    struct Callbacks *owner;
    ComMethod *table[SLOT_COUNT];
} CallbackInterface;

typedef struct Callbacks {
    CallbackInterface first, second;
    atomic_uint references;
    atomic_bool inspects;
    Channel events;
} Callbacks;

static uint32_t retain(CallbackInterface *self)
{
    return ++self->owner->references;
}

static uint32_t release(CallbackInterface *self)
{
    Callbacks *callbacks = self->owner;
    uint32_t remaining = --callbacks->references;
    if (!remaining) {
        channel_deinit(&callbacks->events);
        free(callbacks);
    }
    return remaining;
}

static HRESULT query(CallbackInterface *self, const Guid *id, void **result)
{
    *result = NULL;
    if (guid_equal(*id, IID_ICorDebugManagedCallback2))
        *result = &self->owner->second;
    else if (guid_equal(*id, IID_ICorDebugManagedCallback) || guid_equal(*id, IID_IUnknown))
        *result = &self->owner->first;
    else
        return E_NOINTERFACE;
    retain(self);
    return S_OK;
}

static HRESULT post_event(CallbackInterface *self, TargetEvent event, ICorDebugThread *thread)
{
    bool inspects = self->owner->inspects;
    event.subject = inspects ? com_retain(event.subject) : NULL;
    if (inspects)
        COM_CALL(ICorDebugThread, GetID, thread, &event.thread);
    channel_send(&self->owner->events, &event, sizeof event);
    return S_OK;
}

static HRESULT post(CallbackInterface *self, TargetEventKind kind, ICorDebugThread *thread,
                    void *subject)
{
    return post_event(self, (TargetEvent){.kind = kind, .subject = subject}, thread);
}

/* In this calling convention the caller cleans up the arguments, so a handler may declare only
 * those that it reads. */
static HRESULT on_other(CallbackInterface *self)
{
    return post(self, TARGET_EVENT_OTHER, NULL, NULL);
}

#define THREAD_HANDLER(name, kind)                                           \
    static HRESULT name(CallbackInterface *self, ICorDebugAppDomain *domain, \
                        ICorDebugThread *thread)                             \
    {                                                                        \
        (void)domain;                                                        \
        return post(self, kind, thread, NULL);                               \
    }

THREAD_HANDLER(on_break, TARGET_EVENT_BREAK)
THREAD_HANDLER(on_eval_complete, TARGET_EVENT_CALL_RETURNED)
THREAD_HANDLER(on_eval_exception, TARGET_EVENT_CALL_THREW)
THREAD_HANDLER(on_create_thread, TARGET_EVENT_THREAD_STARTED)
THREAD_HANDLER(on_exit_thread, TARGET_EVENT_THREAD_ENDED)

static HRESULT on_breakpoint(CallbackInterface *self, ICorDebugAppDomain *domain,
                             ICorDebugThread *thread, ICorDebugBreakpoint *breakpoint)
{
    (void)domain;
    return post(self, TARGET_EVENT_BREAKPOINT, thread, breakpoint);
}

static HRESULT on_breakpoint_set_error(CallbackInterface *self, ICorDebugAppDomain *domain,
                                       ICorDebugThread *thread, ICorDebugBreakpoint *breakpoint)
{
    (void)domain;
    return post(self, TARGET_EVENT_BREAKPOINT_REFUSED, thread, breakpoint);
}

static HRESULT on_step_complete(CallbackInterface *self, ICorDebugAppDomain *domain,
                                ICorDebugThread *thread, ICorDebugStepper *stepper, int reason)
{
    (void)domain;
    TargetEvent event = {
        .kind = TARGET_EVENT_STEP_DONE, .changed_frame = reason != STEP_NORMAL, .subject = stepper};
    return post_event(self, event, thread);
}

static HRESULT on_exception(CallbackInterface *self, ICorDebugAppDomain *domain,
                            ICorDebugThread *thread, ICorDebugFrame *frame, uint32_t offset,
                            ExceptionPhase phase)
{
    (void)domain;
    COM_LOCAL ICorDebugFunction *function = NULL;
    COM_LOCAL ICorDebugModule *module = NULL;
    TargetEvent event = {.kind = TARGET_EVENT_EXCEPTION, .phase = phase, .offset = offset};
    if (self->owner->inspects && phase == EXCEPTION_HANDLER_FOUND &&
        COM_SUCCEEDS(ICorDebugFrame, GetFunction, frame, &function) &&
        COM_SUCCEEDS(ICorDebugFunction, GetModule, function, &module))
        COM_CALL(ICorDebugFunction, GetToken, function, &event.method);
    event.subject = module;
    return post_event(self, event, thread);
}

static HRESULT on_log_message(CallbackInterface *self, ICorDebugAppDomain *domain,
                              ICorDebugThread *thread, int32_t level, const uint16_t *category,
                              const uint16_t *message)
{
    (void)domain;
    (void)level;
    (void)category;
    size_t length = 0;
    while (message && message[length])
        length++;
    Buffer text = {0};
    utf16_to_utf8(&text, span_make(message, length * sizeof *message));
    return post_event(self, (TargetEvent){.kind = TARGET_EVENT_LOG, .text = buffer_span(&text)},
                      thread);
}

/* The runtime reports classes only for modules that are being emitted. */
static HRESULT on_load_class(CallbackInterface *self, ICorDebugAppDomain *domain,
                             ICorDebugClass *loaded)
{
    (void)domain;
    COM_LOCAL ICorDebugModule *module = NULL;
    if (self->owner->inspects)
        COM_CALL(ICorDebugClass, GetModule, loaded, &module);
    return post(self, TARGET_EVENT_MODULE_GREW, NULL, module);
}

static HRESULT on_load_module(CallbackInterface *self, ICorDebugAppDomain *domain,
                              ICorDebugModule *module)
{
    (void)domain;
    return post(self, TARGET_EVENT_MODULE_LOADED, NULL, module);
}

static HRESULT on_update_module_symbols(CallbackInterface *self, ICorDebugAppDomain *domain,
                                        ICorDebugModule *module, ISequentialStream *stream)
{
    (void)domain;
    Buffer pdb = {0};
    uint8_t piece[4096];
    for (uint32_t size = 0;
         self->owner->inspects &&
         COM_SUCCEEDS(ISequentialStream, Read, stream, piece, sizeof piece, &size) && size;
         size = 0)
        buffer_add(&pdb, span_make(piece, size));
    TargetEvent event = {
        .kind = TARGET_EVENT_MODULE_SYMBOLS, .text = buffer_span(&pdb), .subject = module};
    return post_event(self, event, NULL);
}

static HRESULT on_unload_module(CallbackInterface *self, ICorDebugAppDomain *domain,
                                ICorDebugModule *module)
{
    (void)domain;
    return post(self, TARGET_EVENT_MODULE_UNLOADED, NULL, module);
}

static HRESULT on_debugger_error(CallbackInterface *self)
{
    return post(self, TARGET_EVENT_FAULT, NULL, NULL);
}

static HRESULT on_exit_process(CallbackInterface *self)
{
    return post(self, TARGET_EVENT_DISCONNECTED, NULL, NULL);
}

static void handler_init(CallbackInterface *handler, Callbacks *owner)
{
    handler->methods = handler->table;
    handler->owner = owner;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        handler->table[slot] = (ComMethod *)on_other;
    handler->table[SLOT_IUnknown_QueryInterface] = (ComMethod *)query;
    handler->table[SLOT_IUnknown_AddRef] = (ComMethod *)retain;
    handler->table[SLOT_IUnknown_Release] = (ComMethod *)release;
}

ICorDebugManagedCallback *callbacks_create(Error *error)
{
    Channel events;
    if (!channel_init(&events, error))
        return NULL;
    Callbacks *callbacks = memory_allocate(1, sizeof *callbacks);
    callbacks->events = events;
    atomic_init(&callbacks->references, 1);
    atomic_init(&callbacks->inspects, true);
    handler_init(&callbacks->first, callbacks);
    handler_init(&callbacks->second, callbacks);
    ComMethod **table = callbacks->first.table;
    table[ON_BREAKPOINT] = (ComMethod *)on_breakpoint;
    table[ON_STEP_COMPLETE] = (ComMethod *)on_step_complete;
    table[ON_BREAK] = (ComMethod *)on_break;
    table[ON_EVAL_COMPLETE] = (ComMethod *)on_eval_complete;
    table[ON_EVAL_EXCEPTION] = (ComMethod *)on_eval_exception;
    table[ON_CREATE_THREAD] = (ComMethod *)on_create_thread;
    table[ON_EXIT_THREAD] = (ComMethod *)on_exit_thread;
    table[ON_LOAD_CLASS] = (ComMethod *)on_load_class;
    table[ON_LOG_MESSAGE] = (ComMethod *)on_log_message;
    table[ON_EXIT_PROCESS] = (ComMethod *)on_exit_process;
    table[ON_LOAD_MODULE] = (ComMethod *)on_load_module;
    table[ON_UPDATE_MODULE_SYMBOLS] = (ComMethod *)on_update_module_symbols;
    table[ON_UNLOAD_MODULE] = (ComMethod *)on_unload_module;
    table[ON_DEBUGGER_ERROR] = (ComMethod *)on_debugger_error;
    table[ON_BREAKPOINT_SET_ERROR] = (ComMethod *)on_breakpoint_set_error;
    callbacks->second.table[ON_EXCEPTION] = (ComMethod *)on_exception;
    return (ICorDebugManagedCallback *)&callbacks->first;
}

void callbacks_release(ICorDebugManagedCallback *callbacks)
{
    if (callbacks)
        release((CallbackInterface *)callbacks);
}

void callbacks_stop_inspecting(ICorDebugManagedCallback *callbacks)
{
    ((CallbackInterface *)callbacks)->owner->inspects = false;
}

const Channel *callbacks_channel(ICorDebugManagedCallback *callbacks)
{
    return &((CallbackInterface *)callbacks)->owner->events;
}
