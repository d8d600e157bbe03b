/* The control thread's work in ilk's own process, and choosing among the inferiors. */
#include <stdlib.h>

#include "base/memory.h"
#include "debug/workers/debugger_private.h"

enum {
    OFFER_CHECK_MILLISECONDS = 5
};

Control *debugger_control(Debugger *debugger)
{
    return &debugger->control;
}

Session *debugger_session(Debugger *debugger)
{
    return &debugger->session;
}

/* Waiting. */

void debugger_take_output(Debugger *debugger)
{
    const SessionListener *listener = &debugger->session.listener;
    for (int stream = 0; debugger->run.launch && stream < CAPTURED_STREAM_COUNT; stream++) {
        Span text = launch_take_output(debugger->run.launch, stream);
        if (text.size)
            TELL(listener, output, stream ? OUTPUT_ERROR : OUTPUT_STANDARD, text);
    }
}

static void list_links_and_output(const Run *run, WaitList *sources)
{
    VECTOR_EACH (inferior, &run->inferiors)
        wait_list_add(sources, stream_waitable((*inferior)->link.socket));
    if (run->launch)
        launch_list_outputs(run->launch, sources);
}

static void take_messages(Debugger *debugger)
{
    bool is_quiet = true;
    VECTOR_EACH (inferior, &debugger->run.inferiors)
        if (is_ready(stream_waitable((*inferior)->link.socket))) {
            inferior_receive(debugger, *inferior);
            is_quiet = false;
        }
    if (!is_quiet)
        return;
    debugger_take_output(debugger);
    VECTOR_EACH (inferior, &debugger->run.inferiors)
        inferior_check(debugger, *inferior);
}

void debugger_pump(Debugger *debugger, bool takes_interruptions, int milliseconds)
{
    WaitList sources = {0};
    if (takes_interruptions)
        wait_list_add(&sources, channel_waitable(&debugger->control.interruptions));
    list_links_and_output(&debugger->run, &sources);
    if (wait_list_wait(&sources, milliseconds) == 0 && takes_interruptions)
        control_take_interruption(&debugger->control);
    else
        take_messages(debugger);
}

void debugger_publish(Debugger *debugger)
{
    VECTOR_EACH (each, &debugger->run.inferiors) {
        CLEANUP(buffer_deinit) Buffer changes = {0};
        if (inferior_answers(*each) && !(*each)->is_done)
            shared_state_collect(&(*each)->shared, &changes);
        if (changes.size)
            link_send(&(*each)->link, MESSAGE_CHANGES, buffer_span(&changes));
    }
}

/* Choosing an inferior. */

static bool has_unshown_stop(const Inferior *inferior)
{
    return inferior_is_stopped(inferior) && inferior->shown_stops != inferior->status.stop_count;
}

static bool is_running(const Inferior *inferior)
{
    return inferior->status.state == SESSION_RUNNING && inferior_answers(inferior);
}

/* The selected one comes first. */
static Inferior *find_inferior(const Run *run, bool (*is_wanted)(const Inferior *))
{
    if (run->selected && is_wanted(run->selected))
        return run->selected;
    VECTOR_EACH (inferior, &run->inferiors)
        if (is_wanted(*inferior))
            return *inferior;
    return NULL;
}

/* Another process's stop waits until a step in the selected one has ended. */
static void show_next_stop(Debugger *debugger)
{
    Run *run = &debugger->run;
    Inferior *stopped = run->awaits_stop ? find_inferior(run, has_unshown_stop) : NULL;
    if (!stopped || (stopped != run->selected && is_running(run->selected) &&
                     run->selected->status.is_stepping))
        return;
    stopped->shown_stops = stopped->status.stop_count;
    run->selected = stopped;
    run->awaits_stop = false;
    if (debugger->face.show_stop)
        debugger->face.show_stop(debugger->face.state.face);
}

static InferiorInfo describe(const Run *run, const Inferior *inferior)
{
    if (!inferior || inferior->is_done)
        return (InferiorInfo){0};
    return (InferiorInfo){inferior->number,
                          (uint32_t)inferior->process.id,
                          inferior->program,
                          .is_stopped = inferior_is_stopped(inferior),
                          .is_stop_shown =
                              inferior_is_stopped(inferior) && !has_unshown_stop(inferior),
                          .is_selected = inferior == run->selected,
                          .answers = inferior_answers(inferior),
                          .reason = inferior->status.reason,
                          .thread = inferior->status.thread};
}

InferiorInfo debugger_inferior_at(const Debugger *debugger, size_t index)
{
    const Run *run = &debugger->run;
    return describe(run, index < run->inferiors.count ? run->inferiors.items[index] : NULL);
}

InferiorInfo debugger_selected(const Debugger *debugger)
{
    return describe(&debugger->run, debugger->run.selected);
}

static bool request(Debugger *debugger, Inferior *inferior, MessageKind kind, Error *error)
{
    return inferior_request(debugger, inferior, (Message){.kind = kind}, NULL, error);
}

bool debugger_select(Debugger *debugger, unsigned number, Error *error)
{
    Run *run = &debugger->run;
    VECTOR_EACH (each, &run->inferiors) {
        Inferior *inferior = *each;
        if (inferior->number != number)
            continue;
        if (!request(debugger, inferior, MESSAGE_PAUSE, error))
            return false;
        run->selected = inferior;
        run->awaits_stop = has_unshown_stop(inferior);
        return true;
    }
    return FAIL(error, "there is no inferior %u; 'info inferiors' lists them", number);
}

bool debugger_ask(Debugger *debugger, Span request, Buffer *reply, Error *error)
{
    Inferior *inferior = debugger->run.selected;
    WorkerStatus before = inferior->status;
    bool is_sound =
        inferior_request(debugger, inferior, (Message){MESSAGE_ASK, request}, reply, error);
    debugger->run.awaits_stop |=
        inferior->status.state != before.state || inferior->status.stop_count != before.stop_count;
    return is_sound;
}

bool debugger_continue(Debugger *debugger, Error *error)
{
    Run *run = &debugger->run;
    if (!debugger_require_run(debugger, error))
        return false;
    VECTOR_EACH (each, &run->inferiors) {
        bool is_due = inferior_answers(*each)
                          ? inferior_is_stopped(*each) && !has_unshown_stop(*each)
                          : run->inferiors.count == 1;
        if (is_due && !request(debugger, *each, MESSAGE_CONTINUE, error))
            return false;
    }
    run->awaits_stop = true;
    return true;
}

/* The control thread's client. */

static int list_sources(void *context, WaitList *sources)
{
    const Run *run = &((const Debugger *)context)->run;
    list_links_and_output(run, sources);
    if (run->launch)
        launch_list_events(run->launch, sources);
    return run->offers.count ? OFFER_CHECK_MILLISECONDS
           : run->is_on      ? CHECK_MILLISECONDS
                             : WAIT_FOREVER;
}

static void serve(void *context)
{
    Debugger *debugger = context;
    take_messages(debugger);
    if (debugger->run.launch)
        run_serve_launch(debugger);
}

static bool settle(void *context)
{
    Debugger *debugger = context;
    run_settle(debugger);
    debugger_publish(debugger);
    show_next_stop(debugger);
    debugger_reap(debugger, false);
    return debugger->run.awaits_stop;
}

static bool is_being_asked(const Inferior *inferior)
{
    return inferior_answers(inferior) && inferior->requests != inferior->replies;
}

/* This may come during a request, so it makes none itself. */
static void interrupt(void *context, bool pauses)
{
    Debugger *debugger = context;
    Run *run = &debugger->run;
    Inferior *inferior = find_inferior(run, is_being_asked);
    if (!inferior && pauses && run->awaits_stop)
        inferior = find_inferior(run, is_running);
    if (inferior) {
        link_send(&inferior->link, pauses ? MESSAGE_INTERRUPT : MESSAGE_CANCEL, (Span){0});
    } else if (pauses && run->awaits_stop) {
        if (!run->inferiors.count)
            notice(&debugger->session.listener.notices,
                   "the command has not reached your code yet");
        run->awaits_stop = !run->inferiors.count;
    }
}

static void leave(void *debugger)
{
    debugger_leave(debugger);
    debugger_reap(debugger, true);
}

Debugger *debugger_create(DebuggerFace face, const SessionListener *listener)
{
    Debugger *debugger = memory_allocate(1, sizeof *debugger);
    *debugger = (Debugger){.face = face};
    session_init(&debugger->session, listener);
    return debugger;
}

bool debugger_start(Debugger *debugger, Error *error)
{
    ControlClient client = {list_sources, serve, settle, interrupt, leave, debugger};
    return control_init(&debugger->control, client, error);
}

bool debugger_destroy(Debugger *debugger, Error *error)
{
    control_deinit(&debugger->control);
    session_deinit(&debugger->session);
    vector_deinit(&debugger->departed);
    int failure = debugger->worker_failure;
    free(debugger);
    return !failure || FAIL(error, "a worker has ended with status %d", failure);
}
