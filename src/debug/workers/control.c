#include "debug/workers/control.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/vector.h"
#include "os/signals.h"

typedef enum RequestKind {
    REQUEST_CALL,
    REQUEST_AWAIT_REST,
    REQUEST_END,
} RequestKind;

typedef struct Request {
    RequestKind kind;
    void (*task)(void *context);
    void *context;
    sem_t *done; /* Null if nobody waits. */
} Request;

typedef VECTOR(Request) Requests;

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
    wait_list_add(&sources, control->interruptions.receiver);
    wait_list_add(&sources, control->requests.receiver);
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
        signal(interruption, SIG_DFL);
        kill(getpid(), interruption);
    }
}

/* Returns whether to go on. */
static bool take_request(Control *control, Requests *awaiting_rest)
{
    Request request;
    if (!channel_receive(&control->requests, &request, sizeof request))
        return false;
    switch (request.kind) {
    case REQUEST_CALL:
        request.task(request.context);
        control->client.settle(control->client.context);
        if (request.done)
            sem_post(request.done);
        break;
    case REQUEST_AWAIT_REST:
        VECTOR_PUSH(awaiting_rest, request);
        break;
    case REQUEST_END:
        return false;
    }
    return true;
}

static void *serve(void *argument)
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
        while (awaiting_rest.count && !is_running)
            sem_post(awaiting_rest.items[--awaiting_rest.count].done);
    }
    client->leave(client->context);
    return NULL;
}

static void interrupt(const Control *control, int interruption)
{
    channel_send(&control->interruptions, &interruption, sizeof interruption);
}

static _Atomic(const Control *) signalled_control;

/* The same signal again ends us at once. So a real fault, which recurs, still does. */
static void on_fatal_signal(int number)
{
    const Control *control = signalled_control;
    if (control)
        interrupt(control, number);
    else
        raise(number);
}

static void catch_unless_ignored(int number, struct sigaction action)
{
    struct sigaction before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        sigaction(number, &action, NULL);
}

void control_end_at_signal(int number)
{
    struct sigaction action = {.sa_handler = on_fatal_signal,
                               .sa_flags = SA_RESTART | SA_RESETHAND};
    catch_unless_ignored(number, action);
}

static void on_interrupt_signal(int number, siginfo_t *details, void *context)
{
    (void)context;
    if (details->si_code == SI_KERNEL)
        return;
    signal(number, SIG_DFL);
    on_fatal_signal(number);
}

void control_leave_ctrl_c_to_program(void)
{
    struct sigaction action = {.sa_sigaction = on_interrupt_signal,
                               .sa_flags = SA_RESTART | SA_SIGINFO};
    catch_unless_ignored(SIGINT, action);
}

static void catch_fatal_signals(const Control *control)
{
    static const int numbers[] = {SIGHUP,  SIGQUIT,   SIGILL,  SIGTRAP, SIGABRT, SIGBUS,    SIGFPE,
                                  SIGUSR1, SIGSEGV,   SIGUSR2, SIGALRM, SIGTERM, SIGSTKFLT, SIGXCPU,
                                  SIGXFSZ, SIGVTALRM, SIGPROF, SIGIO,   SIGPWR,  SIGSYS};
    signalled_control = control;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        control_end_at_signal(numbers[i]);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        control_end_at_signal(number);
    signal(SIGPIPE, SIG_IGN);
}

/* Signals from the terminal are the face's business. The threads that the debugging library starts
 * inherit the mask. */
bool control_init(Control *control, ControlClient client, Error *error)
{
    *control = (Control){.client = client};
    if (!channel_init(&control->requests, error) || !channel_init(&control->interruptions, error))
        return false;
    inherited_signals_save();
    catch_fatal_signals(control);
    control->is_started = thread_start_aside(&control->thread, serve, control, error);
    return control->is_started;
}

static void send_request(const Control *control, Request request)
{
    channel_send(&control->requests, &request, sizeof request);
}

void control_deinit(Control *control)
{
    if (control->is_started) {
        send_request(control, (Request){.kind = REQUEST_END});
        pthread_join(control->thread, NULL);
    }
    signalled_control = NULL;
    channel_deinit(&control->requests);
    channel_deinit(&control->interruptions);
    *control = (Control){0};
}

static void send_and_wait(Control *control, Request request)
{
    sem_t done;
    sem_init(&done, 0, 0);
    request.done = &done;
    send_request(control, request);
    while (sem_wait(&done) != 0 && errno == EINTR)
        continue;
    sem_destroy(&done);
}

void control_call(Control *control, void (*task)(void *context), void *context)
{
    send_and_wait(control, (Request){.kind = REQUEST_CALL, .task = task, .context = context});
}

void control_post(Control *control, void (*task)(void *context), void *context)
{
    send_request(control, (Request){.kind = REQUEST_CALL, .task = task, .context = context});
}

void control_await_rest(Control *control)
{
    send_and_wait(control, (Request){.kind = REQUEST_AWAIT_REST});
}

void control_cancel(const Control *control)
{
    interrupt(control, INTERRUPTION_CANCEL);
}

void control_interrupt(const Control *control)
{
    interrupt(control, INTERRUPTION_PAUSE);
}
