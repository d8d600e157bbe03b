/* Reads requests, and answers each exactly once. */
#include "dap/adapter.h"

#include <stdlib.h>

#include "base/memory.h"
#include "dap/dap.h"
#include "dap/remote.h"
#include "dap/wire.h"
#include "os/signals.h"

static const struct {
    const char *name;
    bool is_for_worker;
    bool (*answer)(Adapter *adapter, const json_t *arguments, json_t *body, Error *error);
} handlers[] = {
#define REQUEST(id, name, is_for_worker) {name, is_for_worker, request_##id},
#include "dap/requests.def"
};

static void send_message(Adapter *adapter, const char *type, json_t *message)
{
    json_put_number(message, "seq", ++adapter->last_sequence);
    json_put_string(message, "type", type);
    wire_write(adapter->output, message);
}

static json_t *event_of(const char *name, json_t *body)
{
    return json_pack("{s:s, s:o*}", "event", name, "body", body);
}

void send_event_now(Adapter *adapter, const char *name, json_t *body)
{
    if (adapter->worker)
        remote_pass_event(adapter, event_of(name, body), true);
    else
        send_message(adapter, "event", event_of(name, body));
}

void send_event(Adapter *adapter, const char *name, json_t *body)
{
    if (adapter->worker)
        remote_pass_event(adapter, event_of(name, body), false);
    else if (adapter->held_events)
        json_array_append_new(adapter->held_events, event_of(name, body));
    else
        send_event_now(adapter, name, body);
}

void send_request(Adapter *adapter, const char *command, json_t *arguments)
{
    send_message(adapter, "request",
                 json_pack("{s:s, s:o}", "command", command, "arguments", arguments));
}

/* A message on its way to the control thread. Without a request, the error says what was wrong. */
typedef struct Delivery {
    Adapter *adapter;
    json_t *request;
    Error error;
} Delivery;

/* A request without a number is answered under one that no other will have. */
static json_int_t number_of(const json_t *request)
{
    json_int_t number = json_integer_value(json_object_get(request, "seq"));
    return number > 0 && number < INT32_MAX ? number : INT32_MAX;
}

static const char *text_in(const json_t *message, const char *name)
{
    const char *text = json_string_value(json_object_get(message, name));
    return text ? text : "";
}

bool adapter_answer(Adapter *adapter, const json_t *request, json_t *body, Error *error)
{
    const char *type, *command;
    json_t *arguments = NULL;
    uint32_t number;
    if (!READ_FIELDS(request, error, REQUIRED("seq", &number), REQUIRED("type", &type),
                     REQUIRED("command", &command), OPTIONAL("arguments", &arguments)))
        return false;
    if (strcmp(type, "request") != 0)
        return FAIL(error, "expected a request, not a message of the type '%s'", type);
    bool has_worker = adapter->debugger && debugger_selected(adapter->debugger).number;
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (strcmp(command, handlers[i].name) == 0)
            return has_worker && handlers[i].is_for_worker
                       ? remote_answer(adapter, request, body, error)
                       : handlers[i].answer(adapter, arguments, body, error);
    return FAIL(error, "unknown request '%s'", command);
}

/* In an error's format, braces would stand for variables. */
static void describe_failure(json_t *response, const char *message)
{
    json_put_string(response, "message", message);
    json_t *details = json_pack("{s:i, s:s}", "id", 1, "format", "{reason}");
    if (strchr(message, '{'))
        json_put(details, "variables",
                 json_pack("{s:o}", "reason", json_of_text(span_of(message))));
    else
        json_put_string(details, "format", message);
    json_put(response, "body", json_pack("{s:o}", "error", details));
}

static void serve_request(void *context)
{
    CLEANUP(memory_release) Delivery *delivery = context;
    Adapter *adapter = delivery->adapter;
    json_int_t number = number_of(delivery->request);
    json_t *response = json_pack("{s:I, s:{}}", "request_seq", number, "body");
    json_t *events = adapter->held_events = json_array();
    adapter->current = number;
    bool succeeded = delivery->request && adapter->cancelled != number &&
                     adapter_answer(adapter, delivery->request, json_object_get(response, "body"),
                                    &delivery->error);
    adapter->current = 0;
    adapter->held_events = NULL;
    if (!succeeded)
        describe_failure(response,
                         adapter->cancelled == number ? "cancelled" : delivery->error.message);
    json_put_flag(response, "success", succeeded);
    json_put_string(response, "command", text_in(delivery->request, "command"));
    send_message(adapter, "response", response);
    JSON_EACH (event, events)
        send_message(adapter, "event", json_incref(event));
    json_decref(events);
    json_decref(delivery->request);
}

bool request_cancel(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    (void)adapter;
    (void)body;
    uint32_t number;
    return READ_FIELDS(arguments, error, OPTIONAL("requestId", &number));
}

/* A cancellation cannot wait for its turn. */
static void cancel_at_once(Adapter *adapter, const json_t *request)
{
    const json_t *number = json_object_get(json_object_get(request, "arguments"), "requestId");
    if (strcmp(text_in(request, "command"), "cancel") != 0 || json_integer_value(number) <= 0)
        return;
    adapter->cancelled = json_integer_value(number);
    if (adapter->current == adapter->cancelled)
        control_cancel(debugger_control(adapter->debugger));
}

static void withdraw_offers(void *debugger)
{
    debugger_withdraw_offers(debugger);
}

/* Only a refusal needs any action: the control thread may be waiting for a terminal. */
static void take_response(Adapter *adapter, const json_t *response)
{
    if (json_is_true(json_object_get(response, "success")))
        return;
    if (strcmp(text_in(response, "command"), "startDebugging") == 0)
        control_post(debugger_control(adapter->debugger), withdraw_offers, adapter->debugger);
    else
        control_cancel(debugger_control(adapter->debugger));
}

/* Says whether more are to come. */
static bool forward_message(Adapter *adapter, WireReader *reader)
{
    Delivery delivery = {.adapter = adapter};
    WireOutcome outcome = wire_read(reader, &delivery.request, &delivery.error);
    if (outcome == WIRE_END)
        return false;
    if (outcome == WIRE_MALFORMED)
        delivery.request = NULL;
    if (strcmp(text_in(delivery.request, "type"), "response") == 0) {
        take_response(adapter, delivery.request);
        json_decref(delivery.request);
        return true;
    }
    cancel_at_once(adapter, delivery.request);
    bool is_last = strcmp(text_in(delivery.request, "command"), "disconnect") == 0;
    control_post(debugger_control(adapter->debugger), serve_request,
                 memcpy(memory_allocate(1, sizeof delivery), &delivery, sizeof delivery));
    return !is_last;
}

void adapter_deinit(Adapter *adapter)
{
    client_breakpoints_deinit(adapter);
    terminal_return(adapter);
    json_decref(adapter->launch);
    arena_deinit(&adapter->launch_arena);
    for (size_t i = 0; i < COUNT_OF(adapter->unfinished_output); i++)
        buffer_deinit(&adapter->unfinished_output[i]);
    vector_deinit(&adapter->sources);
    vector_deinit(&adapter->references);
    stream_close(&adapter->output);
}

/* The streams are moved aside, so that nothing else in the process can read or spoil them. */
bool dap_serve(Error *error)
{
    streams_fill_standard();
    CLEANUP(wire_reader_deinit)
    WireReader reader = {.stream = stream_take_standard(STANDARD_INPUT)};
    CLEANUP(adapter_deinit)
    Adapter adapter = {
        .output = stream_take_standard(STANDARD_OUTPUT), .first_line = 1, .first_column = 1};
    SessionListener listener = events_listener(&adapter);
    adapter.debugger = debugger_create(adapter_face(&adapter), &listener);
    adapter.session = debugger_session(adapter.debugger);
    bool is_started = debugger_start(adapter.debugger, error);
    ending_signals_add_interrupt();
    while (is_started && forward_message(&adapter, &reader))
        continue;
    return debugger_destroy(adapter.debugger, error) && is_started;
}
