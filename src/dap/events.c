/* Tells the client what happens to the program. */
#include "base/unicode.h"
#include "dap/adapter.h"
#include "debug/values/exception.h"

enum {
    SIGNAL_EXIT_BASE = 128 /* As in shells. */
};

static void send_output(Adapter *adapter, const char *category, Span text, const char *ending)
{
    CLEANUP(buffer_deinit) Buffer whole = {0};
    buffer_add(&whole, text);
    buffer_text(&whole, ending);
    send_event_now(
        adapter, "output",
        json_pack("{s:s, s:o}", "category", category, "output", json_of_text(buffer_span(&whole))));
}

static void on_notice(void *context, const char *message)
{
    send_output(context, "console", span_of(message), "\n");
}

/* The size of the incomplete UTF-8 character at the end of the text; or zero. */
static size_t unfinished_size(Span text)
{
    for (size_t size = 1; size <= MINIMUM(text.size, 3); size++) {
        uint8_t lead = text.data[text.size - size];
        if (!utf8_continues(lead))
            return (size_t)__builtin_clz(~((unsigned)lead << 24)) > size ? size : 0;
    }
    return 0;
}

static void on_output(void *context, OutputKind kind, Span text)
{
    Adapter *adapter = context;
    if (kind == OUTPUT_LOG || kind == OUTPUT_BREAKPOINT) {
        send_output(adapter, "console", text, kind == OUTPUT_BREAKPOINT ? "\n" : "");
        return;
    }
    Buffer *bytes = &adapter->unfinished_output[kind == OUTPUT_ERROR];
    buffer_add(bytes, text);
    size_t kept = unfinished_size(buffer_span(bytes)), sent = bytes->size - kept;
    if (sent)
        send_output(adapter, kind == OUTPUT_ERROR ? "stderr" : "stdout",
                    span_make(bytes->data, sent), "");
    memmove(bytes->data, bytes->data + sent, kept);
    bytes->size = kept;
}

static json_t *describe_stop(Adapter *adapter, const char *reason, ThreadId thread)
{
    references_forget(adapter);
    return json_pack("{s:s, s:I, s:b}", "reason", reason, "threadId", (json_int_t)thread,
                     "allThreadsStopped", true);
}

void report_stop(Adapter *adapter, const char *reason, ThreadId thread)
{
    send_event(adapter, "stopped", describe_stop(adapter, reason, thread));
}

static void on_stopped(void *context, const Stop *stop)
{
    static const char *const reasons[] = {
        [STOP_STEP] = "step",          [STOP_ARRIVAL] = "step",
        [STOP_ENTRY] = "entry",        [STOP_PAUSE] = "pause",
        [STOP_BREAK] = "pause",        [STOP_BREAKPOINT] = "breakpoint",
        [STOP_THROWN] = "exception",   [STOP_USER_UNHANDLED] = "exception",
        [STOP_UNHANDLED] = "exception"};
    Adapter *adapter = context;
    json_t *body = describe_stop(adapter, reasons[stop->reason], stop->thread);
    if (stop->reason == STOP_BREAKPOINT)
        json_put(body, "hitBreakpointIds", json_pack("[I]", (json_int_t)stop->breakpoint));
    if (stop->reason == STOP_BREAK)
        json_put_string(body, "description", "Paused by Debugger.Break");
    if (stop_is_exception(stop)) {
        CLEANUP(buffer_deinit) Buffer text = {0};
        Value exception = value_of_exception(adapter->session);
        exception_spell(adapter->session, &text, &exception);
        json_put_text(body, "text", buffer_span(&text));
    }
    send_event(adapter, "stopped", body);
}

void report_end(Adapter *adapter)
{
    terminal_return(adapter);
    if (!adapter->has_terminated)
        send_event(adapter, "terminated", json_object());
    adapter->has_terminated = true;
}

/* DAP cannot say that the exit code is unknown, so `exited` is then left out. */
static void on_exited(void *context, ProcessExit exit)
{
    Adapter *adapter = context;
    if (!exit.is_unknown)
        send_event(adapter, "exited",
                   json_pack("{s:i}", "exitCode",
                             exit.signal ? SIGNAL_EXIT_BASE + exit.signal : exit.code));
    report_end(adapter);
}

static void on_connected(void *context, uint32_t process_id)
{
    Adapter *adapter = context;
    const char *path = adapter->launched_program;
    json_t *body = json_pack("{s:I, s:b, s:s}", "systemProcessId", (json_int_t)process_id,
                             "isLocalProcess", true, "startMethod", path ? "launch" : "attach");
    json_put_string(body, "name", path ? path : session_executable(adapter->session));
    send_event(adapter, "process", body);
}

static void on_thread_changed(void *context, ThreadId thread, bool is_alive)
{
    send_event(context, "thread",
               json_pack("{s:s, s:I}", "reason", is_alive ? "started" : "exited", "threadId",
                         (json_int_t)thread));
}

static void on_module_changed(void *context, const DebugModule *module, bool is_loaded)
{
    send_event(context, "module",
               json_pack("{s:s, s:o}", "reason", is_loaded ? "new" : "removed", "module",
                         describe_module(module)));
    breakpoints_report_changes(context);
}

static void on_bound(void *context, const Breakpoint *breakpoint, size_t first_site)
{
    (void)breakpoint;
    (void)first_site;
    breakpoints_report_changes(context);
}

static void on_moved(void *context, const Breakpoint *breakpoint, Place from, Place to,
                     const char *reason)
{
    (void)reason;
    (void)from;
    (void)to;
    on_bound(context, breakpoint, 0);
}

SessionListener events_listener(Adapter *adapter)
{
    return (SessionListener){
        .stopped = on_stopped,
        .exited = on_exited,
        .output = on_output,
        .connected = on_connected,
        .thread_changed = on_thread_changed,
        .module_changed = on_module_changed,
        .context = adapter,
        .breakpoints = {on_bound, on_moved, adapter},
        .notices = {on_notice, adapter},
    };
}
