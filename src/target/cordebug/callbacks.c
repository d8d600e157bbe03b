#include "target/cordebug/callbacks.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/unicode.h"
#include "target/cordebug/com.h"
#include "target/cordebug/event.h"

/* Slots of ICorDebugManagedCallback. */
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

/* ICorDebugManagedCallback2 has fewer. */
enum {
    ON_EXCEPTION = 7
};

enum {
    STEP_REASON_NORMAL = 0
};

/* One of the object's two interfaces. */
typedef struct Face {
    ComMethod **methods;
    struct Callbacks *owner;
    ComMethod *table[SLOT_COUNT];
} Face;

typedef struct Callbacks {
    Face first, second;
    atomic_uint references;
    Channel events;
} Callbacks;

static uint32_t retain(Face *self)
{
    return ++self->owner->references;
}

static uint32_t release(Face *self)
{
    Callbacks *callbacks = self->owner;
    uint32_t remaining = --callbacks->references;
    if (!remaining) {
        channel_deinit(&callbacks->events);
        free(callbacks);
    }
    return remaining;
}

static ComResult query(Face *self, const Guid *id, void **result)
{
    *result = NULL;
    if (guid_equal(*id, com_interface_id(INTERFACE_CALLBACK2)))
        *result = &self->owner->second;
    else if (guid_equal(*id, com_interface_id(INTERFACE_CALLBACK)) ||
             guid_equal(*id, com_interface_id(INTERFACE_UNKNOWN)))
        *result = &self->owner->first;
    else
        return COM_NO_INTERFACE;
    retain(self);
    return COM_OK;
}

static ComResult post_event(Face *self, ClrEvent event, void *thread)
{
    com_retain(event.subject);
    COM_CALL(THREAD_ID, thread, &event.thread);
    channel_send(&self->owner->events, &event, sizeof event);
    return COM_OK;
}

static ComResult post(Face *self, ClrEventKind kind, void *thread, void *subject)
{
    return post_event(self, (ClrEvent){.kind = kind, .subject = subject}, thread);
}

/* The caller removes the arguments, so a handler declares only as many as it reads. */
static ComResult on_other(Face *self)
{
    return post(self, CLR_EVENT_OTHER, NULL, NULL);
}

#define THREAD_HANDLER(name, kind)                                \
    static ComResult name(Face *self, void *domain, void *thread) \
    {                                                             \
        (void)domain;                                             \
        return post(self, kind, thread, NULL);                    \
    }

THREAD_HANDLER(on_break, CLR_EVENT_BREAK)
THREAD_HANDLER(on_eval_complete, CLR_EVENT_CALL_RETURNED)
THREAD_HANDLER(on_eval_exception, CLR_EVENT_CALL_THREW)
THREAD_HANDLER(on_create_thread, CLR_EVENT_THREAD_STARTED)
THREAD_HANDLER(on_exit_thread, CLR_EVENT_THREAD_ENDED)

static ComResult on_breakpoint(Face *self, void *domain, void *thread, void *breakpoint)
{
    (void)domain;
    return post(self, CLR_EVENT_BREAKPOINT, thread, breakpoint);
}

static ComResult on_breakpoint_set_error(Face *self, void *domain, void *thread, void *breakpoint)
{
    (void)domain;
    return post(self, CLR_EVENT_BREAKPOINT_REFUSED, thread, breakpoint);
}

static ComResult on_step_complete(Face *self, void *domain, void *thread, void *stepper, int reason)
{
    (void)domain;
    ClrEvent event = {.kind = CLR_EVENT_STEP_DONE,
                      .changed_frame = reason != STEP_REASON_NORMAL,
                      .subject = stepper};
    return post_event(self, event, thread);
}

static ComResult on_exception(Face *self, void *domain, void *thread, void *frame, uint32_t offset,
                              ExceptionPhase phase)
{
    (void)domain;
    COM_LOCAL function = NULL;
    COM_LOCAL module = NULL;
    ClrEvent event = {.kind = CLR_EVENT_EXCEPTION, .phase = phase, .offset = offset};
    if (phase == EXCEPTION_HANDLER_FOUND && COM_SUCCEEDS(FRAME_FUNCTION, frame, &function) &&
        COM_SUCCEEDS(FUNCTION_MODULE, function, &module))
        COM_CALL(FUNCTION_TOKEN, function, &event.method);
    event.subject = module;
    return post_event(self, event, thread);
}

static ComResult on_log_message(Face *self, void *domain, void *thread, int32_t level,
                                const uint16_t *category, const uint16_t *message)
{
    (void)domain;
    (void)level;
    (void)category;
    size_t length = 0;
    while (message && message[length])
        length++;
    Buffer text = {0};
    utf16_to_utf8(&text, span_make(message, length * sizeof *message));
    return post_event(self, (ClrEvent){.kind = CLR_EVENT_LOG, .text = buffer_span(&text)}, thread);
}

/* The runtime reports classes only for modules that are being emitted. */
static ComResult on_load_class(Face *self, void *domain, void *loaded)
{
    (void)domain;
    COM_LOCAL module = NULL;
    COM_CALL(CLASS_MODULE, loaded, &module);
    return post(self, CLR_EVENT_MODULE_GREW, NULL, module);
}

static ComResult on_load_module(Face *self, void *domain, void *module)
{
    (void)domain;
    return post(self, CLR_EVENT_MODULE_LOADED, NULL, module);
}

static ComResult on_update_module_symbols(Face *self, void *domain, void *module, void *stream)
{
    (void)domain;
    Buffer pdb = {0};
    uint8_t piece[4096];
    for (uint32_t size = 0; COM_SUCCEEDS(STREAM_READ, stream, piece, sizeof piece, &size) && size;
         size = 0)
        buffer_add(&pdb, span_make(piece, size));
    ClrEvent event = {
        .kind = CLR_EVENT_MODULE_SYMBOLS, .text = buffer_span(&pdb), .subject = module};
    return post_event(self, event, NULL);
}

static ComResult on_unload_module(Face *self, void *domain, void *module)
{
    (void)domain;
    return post(self, CLR_EVENT_MODULE_UNLOADED, NULL, module);
}

static ComResult on_debugger_error(Face *self)
{
    return post(self, CLR_EVENT_FAULT, NULL, NULL);
}

static ComResult on_exit_process(Face *self)
{
    return post(self, CLR_EVENT_DISCONNECTED, NULL, NULL);
}

static void face_init(Face *face, Callbacks *owner)
{
    face->methods = face->table;
    face->owner = owner;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        face->table[slot] = (ComMethod *)on_other;
    face->table[SLOT_UNKNOWN_QUERY] = (ComMethod *)query;
    face->table[SLOT_UNKNOWN_RETAIN] = (ComMethod *)retain;
    face->table[SLOT_UNKNOWN_RELEASE] = (ComMethod *)release;
}

void *callbacks_create(Error *error)
{
    Channel events;
    if (!channel_init(&events, error))
        return NULL;
    Callbacks *callbacks = memory_allocate(1, sizeof *callbacks);
    callbacks->events = events;
    atomic_init(&callbacks->references, 1);
    face_init(&callbacks->first, callbacks);
    face_init(&callbacks->second, callbacks);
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
    return &callbacks->first;
}

void callbacks_release(void *callbacks)
{
    if (callbacks)
        release(callbacks);
}

const Channel *callbacks_channel(void *callbacks)
{
    return &((Face *)callbacks)->owner->events;
}
