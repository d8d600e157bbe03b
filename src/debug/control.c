#include "debug/control.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>

#include "debug/execution.h"

typedef enum RequestKind {
    REQUEST_CALL,
    REQUEST_AWAIT_REST,
    REQUEST_INTERRUPT,
    REQUEST_END,
} RequestKind;

typedef struct Request {
    RequestKind kind;
    void (*task)(void *context);
    void *context;
    sem_t *done;
} Request;

typedef VECTOR(Request) Requests;

/* In the order of precedence. A program that floods us with events can still be interrupted. */
enum {
    SOURCE_EXIT,
    SOURCE_REQUEST,
    SOURCE_EVENT,
    SOURCE_COUNT,
};

static size_t await_message(const Control *control)
{
    const Session *session = control->session;
    int sources[SOURCE_COUNT] = {NO_DESCRIPTOR, control->requests.receiver, NO_DESCRIPTOR};
    if (session->state != SESSION_IDLE)
        sources[SOURCE_EXIT] = clr_process_exit_descriptor(session->process);
    if (session->state == SESSION_RUNNING)
        sources[SOURCE_EVENT] = clr_process_event_descriptor(session->process);
    return wait_readable(sources, SOURCE_COUNT, WAIT_FOREVER);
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
        sem_post(request.done);
        break;
    case REQUEST_AWAIT_REST:
        VECTOR_PUSH(awaiting_rest, request);
        break;
    case REQUEST_INTERRUPT:
        session_pause(control->session);
        break;
    case REQUEST_END:
        return false;
    }
    return true;
}

static void *serve(void *argument)
{
    Control *control = argument;
    CLEANUP(vector_deinit) Requests awaiting_rest = {0};
    for (bool serving = true; serving;) {
        size_t source = await_message(control);
        if (source == SOURCE_EXIT)
            session_take_exit(control->session);
        else if (source == SOURCE_EVENT)
            session_take_event(control->session);
        else if (source == SOURCE_REQUEST)
            serving = take_request(control, &awaiting_rest);
        while (awaiting_rest.count && control->session->state != SESSION_RUNNING)
            sem_post(awaiting_rest.items[--awaiting_rest.count].done);
    }
    session_kill(control->session);
    return NULL;
}

/* Signals from the terminal are the face's business. The threads that the debugging library starts
 * inherit the mask. */
bool control_init(Control *control, Session *session, Error *error)
{
    *control = (Control){.session = session};
    if (!channel_init(&control->requests, error))
        return false;
    sigset_t terminal, before;
    sigemptyset(&terminal);
    sigaddset(&terminal, SIGINT);
    sigaddset(&terminal, SIGWINCH);
    pthread_sigmask(SIG_BLOCK, &terminal, &before);
    int failure = pthread_create(&control->thread, NULL, serve, control);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    control->is_started = !failure;
    return !failure || FAIL(error, "cannot start a thread: %s", strerror(failure));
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
    channel_deinit(&control->requests);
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

void control_await_rest(Control *control)
{
    send_and_wait(control, (Request){.kind = REQUEST_AWAIT_REST});
}

void control_interrupt(const Control *control)
{
    send_request(control, (Request){.kind = REQUEST_INTERRUPT});
}
