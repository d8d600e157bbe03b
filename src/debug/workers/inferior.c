/* Talking to one worker. */
#include <stdlib.h>

#include "base/memory.h"
#include "debug/workers/debugger_private.h"
#include "debug/workers/worker.h"
#include "os/stream.h"

enum {
    LEAVING_MILLISECONDS = 3000,
    DYING_MILLISECONDS = 1000,
};

static void send_start(Debugger *debugger, Inferior *inferior)
{
    const Session *session = &debugger->session;
    CLEANUP(buffer_deinit) Buffer options = {0}, changes = {0}, body = {0};
    debugger->face.describe(debugger->face.state.face, &options);
    shared_state_collect(&inferior->shared, &changes);
    bool is_program = debugger->run.launch && session->program && inferior->number == 1;
    WorkerStart start = {debugger->face.name,
                         buffer_span(&options),
                         (uint32_t)inferior->process.id,
                         .program = is_program ? session->launch.path : NULL,
                         .is_launched =
                             debugger->run.launch && !launch_is_followed(debugger->run.launch),
                         .changes = buffer_span(&changes)};
    Codec codec = codec_writing(&body);
    worker_start_code(&codec, &start);
    link_send(&inferior->link, MESSAGE_START, buffer_span(&body));
}

Inferior *inferior_create(Debugger *debugger, uint32_t process_id, Error *error)
{
    Run *run = &debugger->run;
    Inferior made = {.process = process_key((ProcessId)process_id),
                     .shared = {&debugger->session, .face = debugger->face.state}};
    if (run->inferiors.count == MOST_INFERIORS) {
        error_format(error, "at most %d processes can be debugged at once", MOST_INFERIORS);
        return NULL;
    }
    if (!child_start_self(&made.worker, WORKER_OPTION, &made.link.socket, error))
        return NULL;
    Inferior *inferior = memcpy(memory_allocate(1, sizeof made), &made, sizeof made);
    inferior->number = ++run->last_number;
    inferior->program = "";
    VECTOR_PUSH(&run->inferiors, inferior);
    send_start(debugger, inferior);
    return inferior;
}

/* A worker that cannot detach yet stays behind until it can. */
static void dismiss_worker(Debugger *debugger, Inferior *inferior)
{
    stream_end_writing(inferior->link.socket);
    for (Deadline deadline = deadline_in(LEAVING_MILLISECONDS);
         inferior_answers(inferior) && !inferior->is_done && deadline_remaining(deadline);)
        debugger_pump(debugger, false, deadline_remaining(deadline));
    if (!inferior->is_done && stream_is_open(inferior->link.socket) &&
        !process_is_alive(inferior->process))
        child_kill(&inferior->worker);
    else if (!inferior->is_done && stream_is_open(inferior->link.socket))
        notice(&debugger->session.listener.notices,
               "process %d cannot be let go yet; a worker of ilk's stays until it can",
               (int)inferior->process.id);
    inferior->worker.may_linger = !inferior->is_done;
    VECTOR_PUSH(&debugger->departed, inferior->worker);
}

void inferior_destroy(Debugger *debugger, Inferior *inferior)
{
    Run *run = &debugger->run;
    dismiss_worker(debugger, inferior);
    VECTOR_REMOVE_IF(each, &run->inferiors, *each == inferior);
    if (run->selected == inferior)
        run->selected = run->inferiors.count ? run->inferiors.items[0] : NULL;
    link_deinit(&inferior->link);
    shared_state_deinit(&inferior->shared);
    buffer_deinit(&inferior->reply);
    arena_deinit(&inferior->arena);
    free(inferior);
}

void debugger_reap(Debugger *debugger, bool is_last)
{
    VECTOR_EACH (worker, &debugger->departed)
        if (child_reap(worker, is_last && !worker->may_linger ? LEAVING_MILLISECONDS : 0) &&
            worker->exit_code)
            debugger->worker_failure = worker->exit_code;
    VECTOR_REMOVE_IF(worker, &debugger->departed, !worker->id);
}

static void give_up(Debugger *debugger, Inferior *inferior, const char *reason)
{
    if (!inferior->is_stalled)
        notice(
            &debugger->session.listener.notices,
            "%s, so process %d cannot be debugged any further; it is left as it is until you end "
            "it or detach",
            reason, (int)inferior->process.id);
    debugger->run.awaits_stop &= inferior->is_stalled;
    inferior->is_stalled = true;
}

/* The library often crashes when a process dies during a request. Nothing is lost by that. */
static void on_worker_gone(Debugger *debugger, Inferior *inferior)
{
    static const char cause[] = "ilk's worker or the runtime's debugging library has crashed";
    link_deinit(&inferior->link);
    inferior->is_done |= inferior->status.state == SESSION_IDLE;
    if (inferior->is_done)
        return;
    inferior->is_done = process_await_end(inferior->process, DYING_MILLISECONDS);
    if (!inferior->is_done)
        give_up(debugger, inferior, cause);
    else if (process_dies_with_debugger)
        notice(&debugger->session.listener.notices, "%s, which has ended process %d too", cause,
               (int)inferior->process.id);
}

static void take_status(Inferior *inferior, Span body)
{
    WorkerStatus status = {0};
    Codec codec = codec_reading(body);
    worker_status_code(&codec, &status);
    if (codec.input.failed)
        return;
    inferior->status = status;
    inferior->is_done |= status.state == SESSION_IDLE;
    shared_state_apply(&inferior->shared, cursor_rest(&codec.input));
}

static void take_message(Debugger *debugger, Inferior *inferior, Message message)
{
    if (message.kind == MESSAGE_STALLED) {
        give_up(debugger, inferior, "the runtime no longer answers");
        return;
    }
    inferior->is_stalled = false;
    if (message.kind == MESSAGE_STATUS) {
        take_status(inferior, message.body);
    } else if (message.kind == MESSAGE_NEWS) {
        debugger->face.take_news(debugger->face.state.face, message.body);
        link_send(&inferior->link, MESSAGE_RECEIPT, (Span){0});
    } else if (message.kind == MESSAGE_REPLY && ++inferior->replies == inferior->requests) {
        inferior->reply.size = 0;
        buffer_add(&inferior->reply, message.body);
    }
}

/* Takes the program's output first, so that the user sees it before the worker's message. */
void inferior_receive(Debugger *debugger, Inferior *inferior)
{
    bool is_there = link_receive(&inferior->link);
    debugger_take_output(debugger);
    for (Message message; link_take(&inferior->link, &message);)
        take_message(debugger, inferior, message);
    if (!is_there)
        on_worker_gone(debugger, inferior);
}

void inferior_check(Debugger *debugger, Inferior *inferior)
{
    bool is_suspended =
        stream_is_open(inferior->link.socket) && child_is_suspended(&inferior->worker);
    if (is_suspended)
        give_up(debugger, inferior, "ilk's worker has been suspended");
    else if (inferior->was_suspended && stream_is_open(inferior->link.socket))
        inferior->is_stalled = false;
    inferior->was_suspended = is_suspended;
    if (!inferior_answers(inferior) && !inferior->is_done && !process_is_alive(inferior->process)) {
        child_kill(&inferior->worker);
        inferior->is_done = true;
    }
}

static bool explain_no_reply(const Run *run, const Inferior *inferior, Error *error)
{
    int id = (int)inferior->process.id;
    if (!inferior->is_done)
        return FAIL(error, "process %d does not answer; 'kill' ends it", id);
    return run->inferiors.count > 1 ? FAIL(error, "process %d has ended", id)
                                    : FAIL(error, "the program has ended");
}

bool inferior_request(Debugger *debugger, Inferior *inferior, Message request, Buffer *reply,
                      Error *error)
{
    inferior_check(debugger, inferior);
    bool is_sent = inferior_answers(inferior);
    if (is_sent) {
        debugger_publish(debugger);
        inferior->requests++;
        link_send(&inferior->link, request.kind, request.body);
    }
    while (inferior_answers(inferior) && inferior->replies != inferior->requests)
        debugger_pump(debugger, true, CHECK_MILLISECONDS);
    if (!is_sent || inferior->replies != inferior->requests)
        return explain_no_reply(&debugger->run, inferior, error);
    const char *failure = NULL;
    Codec codec = codec_reading(buffer_span(&inferior->reply));
    codec_string(&codec, &failure);
    if (reply)
        buffer_add(reply, cursor_rest(&codec.input));
    return !failure || FAIL(error, "%s", failure);
}
