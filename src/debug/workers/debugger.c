/* The control thread's work in ilk's own process, and choosing among the inferiors. */
#include <stdlib.h>

#include "base/memory.h"
#include "debug/workers/debugger_private.h"

enum {
    OFFER_CHECK_MILLISECONDS = 5,
    STEP_PATIENCE_MILLISECONDS = 1000,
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

static bool has_shown_stop(const Inferior *inferior)
{
    return inferior_is_stopped(inferior) && !has_unshown_stop(inferior);
}

static bool is_running(const Inferior *inferior)
{
    return inferior->status.state == SESSION_RUNNING && inferior_answers(inferior);
}

/* The first inferior that `is_wanted` accepts, trying the selected inferior first. */
static Inferior *find_inferior(const Run *run, bool (*is_wanted)(const Inferior *))
{
    if (run->selected && is_wanted(run->selected))
        return run->selected;
    VECTOR_EACH (inferior, &run->inferiors)
        if (is_wanted(*inferior))
            return *inferior;
    return NULL;
}

static bool is_followed(const Run *run)
{
    return run->launch && launch_is_followed(run->launch);
}

static bool is_step_awaited(const Run *run)
{
    return run->awaits_stop && run->selected && is_running(run->selected) &&
           run->selected->status.is_stepping;
}

/* A step resumes only its own process, which may be waiting for an answer from another. */
static void explain_long_step(Debugger *debugger)
{
    Run *run = &debugger->run;
    const Inferior *stopped = find_inferior(run, has_shown_stop);
    if (!stopped || !is_step_awaited(run) || run->is_step_explained ||
        deadline_remaining(run->step_patience))
        return;
    run->is_step_explained = true;
    notice(&debugger->session.listener.notices,
           "inferior %u is still stopped; if this step waits for it, press Ctrl-C and 'continue'",
           stopped->number);
}

/* Another process's stop waits for a step in the selected one, but only for a moment, since the
 * step may need that process to run. */
static void show_next_stop(Debugger *debugger)
{
    Run *run = &debugger->run;
    Inferior *stopped = find_inferior(run, has_unshown_stop);
    if (!stopped || (!run->awaits_stop && stopped != run->selected) ||
        (is_step_awaited(run) && deadline_remaining(run->step_patience)))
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
                          .is_stop_shown = has_shown_stop(inferior),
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

/* Selects a stopped inferior. Waiting instead would hang if the command needs that inferior to
 * run. */
static void select_stopped(Run *run)
{
    Inferior *stopped = find_inferior(run, has_unshown_stop);
    if (!stopped)
        stopped = find_inferior(run, has_shown_stop);
    if (stopped) {
        run->selected = stopped;
        run->awaits_stop = has_unshown_stop(stopped);
    }
}

void debugger_remove_ended(Debugger *debugger, Inferior *inferior)
{
    Run *run = &debugger->run;
    const DebuggerFace *face = &debugger->face;
    CLEANUP(arena_deinit) Arena arena = {0};
    InferiorInfo ended = {inferior->number, (uint32_t)inferior->process.id,
                          .program = arena_format(&arena, "%s", inferior->program)};
    bool was_selected = inferior == run->selected, was_seen = inferior->shown_stops;
    inferior_destroy(debugger, inferior);
    if (!is_followed(run)) {
        run->awaits_stop = true; /* For the end of the run, which comes next. */
        return;
    }
    if (was_selected)
        select_stopped(run);
    if (face->show_end && was_seen && (run->selected || !run->awaits_stop))
        face->show_end(face->state.face, ended, was_selected && run->selected && !run->awaits_stop);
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
    if (inferior->status.is_stepping && !before.is_stepping) {
        debugger->run.step_patience = deadline_in(STEP_PATIENCE_MILLISECONDS);
        debugger->run.is_step_explained = false;
    }
    return is_sound;
}

bool debugger_continue(Debugger *debugger, Error *error)
{
    Run *run = &debugger->run;
    if (!debugger_require_run(debugger, error))
        return false;
    VECTOR_EACH (each, &run->inferiors) {
        bool is_due = inferior_answers(*each) ? has_shown_stop(*each) : run->inferiors.count == 1;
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
    explain_long_step(debugger);
    debugger_reap(debugger, false);
    return debugger->run.awaits_stop;
}

static bool is_being_asked(const Inferior *inferior)
{
    return inferior_answers(inferior) && inferior->requests != inferior->replies;
}

/* This may be called during a request to a worker, so it makes no request itself. */
static void interrupt(void *context, bool pauses)
{
    Debugger *debugger = context;
    Run *run = &debugger->run;
    Inferior *inferior = find_inferior(run, is_being_asked);
    if (!inferior && pauses && run->awaits_stop)
        inferior = find_inferior(run, is_running);
    if (inferior) {
        link_send(&inferior->link, pauses ? MESSAGE_INTERRUPT : MESSAGE_CANCEL, (Span){0});
    } else if (pauses && run->awaits_stop && (run->inferiors.count || is_followed(run))) {
        if (!run->inferiors.count)
            notice(&debugger->session.listener.notices,
                   "the command is not in your code, and runs on; 'continue' waits for it, and "
                   "'kill' ends it");
        run->awaits_stop = false;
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
    if (!control_init(&debugger->control, client, error))
        return false;
    debugger->session.interruptions = channel_waitable(&debugger->control.interruptions);
    return true;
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
