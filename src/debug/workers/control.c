#include "debug/workers/control.h"

#include "base/vector.h"

typedef enum RequestKind {
    REQUEST_CALL,
    REQUEST_AWAIT_REST,
    REQUEST_END,
} RequestKind;

typedef struct ControlRequest {
    RequestKind kind;
    void (*task)(void *context);
    void *context;
    Semaphore *done; /* Null if nobody waits. */
} ControlRequest;

typedef VECTOR(ControlRequest) Requests;

/* An interruption is one of these, or the number of a signal that is to end us. */
enum {
    INTERRUPTION_CANCEL = -1,
    INTERRUPTION_PAUSE = -2,
};

/* In the order of precedence. A program that floods us with events can still be interrupted. */
enum {
    SOURCE_INTERRUPTION,
    SOURCE_REQUEST,
};

static size_t await_message(const Control *control)
{
    WaitList sources = {0};
    wait_list_add(&sources, channel_waitable(&control->interruptions));
    wait_list_add(&sources, channel_waitable(&control->requests));
    int milliseconds = control->client.list_sources(control->client.context, &sources);
    return wait_list_wait(&sources, milliseconds);
}

void control_take_interruption(Control *control)
{
    int interruption = INTERRUPTION_CANCEL;
    if (!channel_receive(&control->interruptions, &interruption, sizeof interruption))
        return;
    if (interruption < 0) {
        control->client.interrupt(control->client.context, interruption == INTERRUPTION_PAUSE);
    } else {
        control->client.leave(control->client.context);
        if (control->farewell)
            control->farewell(control->farewell_context);
        ending_signal_deliver(interruption);
    }
}

/* Returns whether to go on. */
static bool take_request(Control *control, Requests *awaiting_rest)
{
    ControlRequest request;
    if (!channel_receive(&control->requests, &request, sizeof request))
        return false;
    switch (request.kind) {
    case REQUEST_CALL:
        request.task(request.context);
        control->client.settle(control->client.context);
        if (request.done)
            thread_semaphore_post(request.done);
        break;
    case REQUEST_AWAIT_REST:
        VECTOR_PUSH(awaiting_rest, request);
        break;
    case REQUEST_END:
        return false;
    }
    return true;
}

static void serve(void *argument)
{
    Control *control = argument;
    const ControlClient *client = &control->client;
    CLEANUP(vector_deinit) Requests awaiting_rest = {0};
    for (bool serving = true; serving;) {
        size_t source = await_message(control);
        if (source == SOURCE_INTERRUPTION)
            control_take_interruption(control);
        else if (source == SOURCE_REQUEST)
            serving = take_request(control, &awaiting_rest);
        else
            client->serve(client->context);
        bool is_running = client->settle(client->context);
        if (!is_running && control->at_rest)
            control->at_rest(control->at_rest_context);
        while (awaiting_rest.count && !is_running)
            thread_semaphore_post(awaiting_rest.items[--awaiting_rest.count].done);
    }
    client->leave(client->context);
}

static void interrupt(const Control *control, int interruption)
{
    channel_send(&control->interruptions, &interruption, sizeof interruption);
}

static void on_ending_signal(void *control, int number)
{
    interrupt(control, number);
}

bool control_init(Control *control, ControlClient client, Error *error)
{
    *control = (Control){.client = client, .ending_signals = {on_ending_signal, control}};
    if (!channel_init(&control->requests, error) || !channel_init(&control->interruptions, error))
        return false;
    inherited_signals_save();
    ending_signals_catch(&control->ending_signals);
    control->thread = os_thread_start(serve, control, error);
    return control->thread;
}

static void send_request(const Control *control, ControlRequest request)
{
    channel_send(&control->requests, &request, sizeof request);
}

void control_deinit(Control *control)
{
    if (control->thread) {
        send_request(control, (ControlRequest){.kind = REQUEST_END});
        os_thread_join(control->thread);
    }
    ending_signals_release();
    channel_deinit(&control->requests);
    channel_deinit(&control->interruptions);
    *control = (Control){0};
}

static void send_and_wait(Control *control, ControlRequest request)
{
    request.done = thread_semaphore_create();
    send_request(control, request);
    thread_semaphore_wait(request.done);
    thread_semaphore_destroy(request.done);
}

void control_call(Control *control, void (*task)(void *context), void *context)
{
    send_and_wait(control,
                  (ControlRequest){.kind = REQUEST_CALL, .task = task, .context = context});
}

void control_post(Control *control, void (*task)(void *context), void *context)
{
    send_request(control, (ControlRequest){.kind = REQUEST_CALL, .task = task, .context = context});
}

void control_await_rest(Control *control)
{
    send_and_wait(control, (ControlRequest){.kind = REQUEST_AWAIT_REST});
}

void control_cancel(const Control *control)
{
    interrupt(control, INTERRUPTION_CANCEL);
}

void control_interrupt(const Control *control)
{
    interrupt(control, INTERRUPTION_PAUSE);
}
