#include "debug/workers/worker.h"

#include <stdlib.h>

#include "base/memory.h"
#include "debug/breakpoints/arming.h"
#include "debug/session/execution.h"
#include "debug/session/lifetime.h"
#include "debug/session/session_private.h"
#include "debug/workers/control.h"
#include "debug/workers/link.h"
#include "os/child.h"
#include "os/global_lock.h"
#include "target/launch/supervisor.h"

enum {
    PREPARE_CHECK_MILLISECONDS = 1
};

/* The main thread reads the link, and hands each message to the control thread. */
struct Worker {
    Link link;
    Channel receipts;
    Buffer start_message;
    uint32_t process_id;

    Session session;
    Control control;
    const WorkerFace *face;
    void *face_state;
    SharedState shared;
    WorkerStatus reported;
};

Session *worker_session(Worker *worker)
{
    return &worker->session;
}

/* Locks, because the watchdog's thread sends too. */
static void send_message(Worker *worker, MessageKind kind, Span body)
{
    global_lock();
    link_send(&worker->link, kind, body);
    global_unlock();
}

/* Once ilk has closed its side, the channel is closed too, and nothing is waited for. */
void worker_tell(Worker *worker, Span news)
{
    send_message(worker, MESSAGE_NEWS, news);
    bool receipt;
    if (!channel_receive(&worker->receipts, &receipt, sizeof receipt))
        return;
}

/* `failure` is null after a success. */
static void send_reply(Worker *worker, const char *failure, Span reply)
{
    CLEANUP(buffer_deinit) Buffer body = {0};
    Codec codec = codec_writing(&body);
    codec_string(&codec, &failure);
    buffer_add(&body, reply);
    send_message(worker, MESSAGE_REPLY, buffer_span(&body));
}

/* The watchdog's thread. */

static void report_stall(void *worker)
{
    send_message(worker, MESSAGE_STALLED, (Span){0});
}

static void report_detach(void *worker)
{
    CLEANUP(buffer_deinit) Buffer body = {0};
    Codec codec = codec_writing(&body);
    worker_status_code(&codec, &(WorkerStatus){.state = SESSION_IDLE});
    send_message(worker, MESSAGE_STATUS, buffer_span(&body));
    send_reply(worker, NULL, (Span){0});
}

/* The control thread. */

static WorkerStatus status_of(const Session *session)
{
    return (WorkerStatus){session->state, session->stop_count, session->stop.reason,
                          session->stop.thread, session->step.thread != 0};
}

static void send_status(Worker *worker)
{
    CLEANUP(buffer_deinit) Buffer body = {0};
    Codec codec = codec_writing(&body);
    worker->reported = status_of(&worker->session);
    worker_status_code(&codec, &worker->reported);
    shared_state_collect(&worker->shared, &body);
    send_message(worker, MESSAGE_STATUS, buffer_span(&body));
}

static void finish_turn(Worker *worker)
{
    Session *session = &worker->session;
    while (worker->face->take_stop && session->state == SESSION_STOPPED && !session->has_exited)
        worker->face->take_stop(worker->face_state);
    session_settle_exit(session);
}

static bool connect_process(Worker *worker, Span body, Error *error)
{
    Connection connection = {0};
    Codec codec = codec_reading(body);
    connection_code(&codec, &connection);
    Session *session = &worker->session;
    target_listen_for_stalls((StallListener){report_stall, report_detach, worker});
    if (!connection.is_starting)
        return session_attach(session, worker->process_id, error);
    return session_catch(session, worker->process_id, &connection.start, error) &&
           (!connection.stops_at_entry || session_stop_at_entry(session, error));
}

static bool answer(Worker *worker, Message request, Buffer *reply, Error *error)
{
    Session *session = &worker->session;
    switch (request.kind) {
    case MESSAGE_CONNECT:
        return connect_process(worker, request.body, error);
    case MESSAGE_CONTINUE:
        return session_continue(session, error);
    case MESSAGE_PAUSE:
        return session_pause(session, error);
    case MESSAGE_TERMINATE:
        session_terminate(session);
        return true;
    case MESSAGE_DETACH:
        return session_detach(session, error);
    default:
        return worker->face->answer(worker->face_state, request.body, reply, error);
    }
}

static void serve_request(Worker *worker, Message request)
{
    CLEANUP(buffer_deinit) Buffer reply = {0};
    Error error;
    const char *failure = answer(worker, request, &reply, &error) ? NULL : error.message;
    finish_turn(worker);
    send_status(worker);
    send_reply(worker, failure, buffer_span(&reply));
}

static void apply_changes(Worker *worker, Span changes)
{
    HOLD_UNTIL_SCOPE_ENDS(&worker->session);
    shared_state_apply(&worker->shared, changes);
    session_arm_breakpoints(&worker->session);
}

/* A message on its way to the control thread. */
typedef struct ForwardedMessage {
    Worker *worker;
    MessageKind kind;
    Buffer body;
} ForwardedMessage;

static void serve_message(void *context)
{
    CLEANUP(memory_release) ForwardedMessage *message = context;
    CLEANUP(buffer_deinit) Buffer body = message->body;
    if (message->kind == MESSAGE_CHANGES)
        apply_changes(message->worker, buffer_span(&body));
    else
        serve_request(message->worker, (Message){message->kind, buffer_span(&body)});
}

static int list_sources(void *context, WaitList *sources)
{
    const Worker *worker = context;
    if (worker->session.target)
        target_list_sources(worker->session.target, sources);
    return WAIT_FOREVER;
}

static void serve_process(void *worker)
{
    session_serve_event(worker_session(worker));
}

static bool settle(void *context)
{
    Worker *worker = context;
    finish_turn(worker);
    WorkerStatus status = status_of(&worker->session);
    if (status.state != worker->reported.state || status.stop_count != worker->reported.stop_count)
        send_status(worker);
    return status.state == SESSION_RUNNING;
}

static void interrupt(void *worker, bool pauses)
{
    Session *session = worker_session(worker);
    Error error;
    if (pauses && !session_pause(session, &error))
        notice(&session->listener.notices, "%s", error.message);
}

static void leave(void *worker)
{
    session_leave(worker_session(worker));
    send_status(worker);
}

/* The main thread. */

static bool await_message(Worker *worker, Message *message)
{
    while (!link_take(&worker->link, message))
        if (!link_receive(&worker->link))
            return false;
    return true;
}

static void forward(Worker *worker, Message message)
{
    if (message.kind == MESSAGE_RECEIPT) {
        channel_send(&worker->receipts, &(bool){true}, sizeof(bool));
    } else if (message.kind == MESSAGE_CANCEL) {
        control_cancel(&worker->control);
    } else if (message.kind == MESSAGE_INTERRUPT) {
        control_interrupt(&worker->control);
    } else {
        ForwardedMessage *forwarded = memory_allocate(1, sizeof *forwarded);
        *forwarded = (ForwardedMessage){worker, .kind = message.kind};
        buffer_add(&forwarded->body, message.body);
        control_post(&worker->control, serve_message, forwarded);
    }
}

/* ilk has already read the program, bound the breakpoints and reported on them. So the listener is
 * attached last, to avoid repeating those reports. */
static void start_session(Worker *worker, const WorkerStart *start)
{
    Session *session = &worker->session;
    SessionListener listener = {0};
    session_init(session, &listener);
    session->launch.path = start->program;
    session->breakpoints.process_id = worker->process_id = start->process_id;
    worker->shared = (SharedState){session, .is_worker = true};
    worker->face_state =
        worker->face->create(worker, start->face_options, &listener, &worker->shared.face);
    shared_state_apply(&worker->shared, start->changes);
    Error ignored;
    if (start->program && !session_load(session, &ignored))
        session->launch.path = NULL;
    session_listen(session, &listener);
}

/* Uses the time until ilk's first request, which comes once the runtime has started. */
static void prepare_target(Worker *worker)
{
    const Link *link = &worker->link;
    while (link->taken == link->received.size &&
           !wait_for(stream_waitable(link->socket), PREPARE_CHECK_MILLISECONDS))
        if (target_prepare(worker->process_id))
            return;
}

static bool start_worker(Worker *worker, const WorkerFace *const faces[], Error *error)
{
    Message message;
    if (!await_message(worker, &message) || message.kind != MESSAGE_START)
        return FAIL(error, WORKER_OPTION " is for ilk's own use");
    buffer_add(&worker->start_message, message.body);
    WorkerStart start = {0};
    Codec codec = codec_reading(buffer_span(&worker->start_message));
    worker_start_code(&codec, &start);
    for (; start.face && *faces && !worker->face; faces++)
        worker->face = strcmp((*faces)->name, start.face) == 0 ? *faces : NULL;
    if (!worker->face)
        return FAIL(error, "the worker was not told which face it serves");
    start_session(worker, &start);
    if (start.is_launched)
        prepare_target(worker);
    ControlClient client = {list_sources, serve_process, settle, interrupt, leave, worker};
    if (!channel_init(&worker->receipts, error) || !control_init(&worker->control, client, error))
        return false;
    worker->session.interruptions = channel_waitable(&worker->control.interruptions);
    return true;
}

static void worker_deinit(Worker *worker)
{
    control_deinit(&worker->control);
    if (worker->face_state) {
        session_listen(&worker->session, &(SessionListener){0});
        worker->face->destroy(worker->face_state);
        session_deinit(&worker->session);
    }
    shared_state_deinit(&worker->shared);
    channel_deinit(&worker->receipts);
    buffer_deinit(&worker->start_message);
    link_deinit(&worker->link);
}

/* Reports a failure to start, as the reply to ilk's first request. */
static bool refuse(Worker *worker, const Error *error)
{
    send_reply(worker, error->message, (Span){0});
    for (Message ignored; await_message(worker, &ignored);)
        continue;
    return true;
}

bool worker_serve(const WorkerFace *const faces[], Error *error)
{
    CLEANUP(worker_deinit)
    Worker worker = {.link.socket = child_take_socket()};
    if (!start_worker(&worker, faces, error))
        return worker.face && refuse(&worker, error);
    for (Message message; await_message(&worker, &message);)
        forward(&worker, message);
    channel_close_sender(&worker.receipts);
    child_release_error_stream();
    control_cancel(&worker.control);
    return true;
}

bool worker_supervise(Error *error)
{
    return supervisor_serve() || FAIL(error, SUPERVISOR_OPTION " is for ilk's own use");
}
