/* How a run begins, gains and loses processes, and ends. */

#include "base/path.h"
#include "debug/code_kind/switches.h"
#include "debug/modules/loading.h"
#include "debug/workers/debugger_private.h"
#include "host/runtime_config.h"
#include "os/real_path.h"
#include "target/launch/startup.h"
#include "target/launch/supervisor.h"

enum {
    SURVIVAL_MILLISECONDS = 500,
    OFFER_MILLISECONDS = 30000,
};

static const Notices *notices_of(const Debugger *debugger)
{
    return &debugger->session.listener.notices;
}

bool debugger_has_run(const Debugger *debugger)
{
    return debugger->run.is_on;
}

bool debugger_require_run(const Debugger *debugger, Error *error)
{
    return debugger->run.is_on || session_require_stop(&debugger->session, error);
}

uint32_t debugger_process_group(const Debugger *debugger)
{
    return launch_process_id(debugger->run.launch);
}

/* Ending. */

/* A launch that is still there is killed first, so that its workers have nothing to detach from. */
void debugger_leave(Debugger *debugger)
{
    Run *run = &debugger->run;
    if (run->launch)
        launch_destroy(run->launch);
    run->launch = NULL;
    while (run->inferiors.count)
        inferior_destroy(debugger, *VECTOR_LAST(&run->inferiors));
    breakpoints_forget_addresses(&debugger->session.breakpoints);
    vector_deinit(&run->inferiors);
    vector_deinit(&run->offers);
    debugger->session.has_run = false;
    *run = (Run){0};
}

static void kill_processes(Run *run)
{
    if (run->launch)
        launch_kill(run->launch);
    else
        VECTOR_EACH (inferior, &run->inferiors)
            process_kill((*inferior)->process);
}

void debugger_kill(Debugger *debugger)
{
    kill_processes(&debugger->run);
    VECTOR_EACH (inferior, &debugger->run.inferiors)
        process_await_end((*inferior)->process, SURVIVAL_MILLISECONDS);
    debugger_leave(debugger);
}

static bool has_inferior(const Run *run, uint32_t process_id)
{
    VECTOR_EACH (inferior, &run->inferiors)
        if ((uint32_t)(*inferior)->process.id == process_id)
            return true;
    return false;
}

bool debugger_give_input(Debugger *debugger, Span bytes, Error *error)
{
    return debugger->run.launch ? launch_give_input(debugger->run.launch, bytes, error)
                                : FAIL(error, "only a launched program can be given input");
}

void debugger_terminate(Debugger *debugger)
{
    Run *run = &debugger->run;
    if (run->is_terminating) {
        kill_processes(run);
        return;
    }
    run->is_terminating = true;
    VECTOR_EACH (offer, &run->offers)
        process_terminate(offer->process);
    Error ignored;
    VECTOR_EACH (each, &run->inferiors)
        if (!inferior_request(debugger, *each, (Message){.kind = MESSAGE_TERMINATE}, NULL,
                              &ignored))
            process_terminate((*each)->process);
    if (run->launch && !has_inferior(run, launch_process_id(run->launch)))
        launch_terminate(run->launch);
}

/* A worker that does not answer detaches by itself if it ever can. */
static bool detach(Debugger *debugger, Inferior *inferior, Error *error)
{
    if (inferior_answers(inferior) &&
        !inferior_request(debugger, inferior, (Message){.kind = MESSAGE_DETACH}, NULL, error))
        return false;
    if (debugger->run.launch)
        launch_disown(debugger->run.launch, inferior->process);
    inferior_destroy(debugger, inferior);
    return true;
}

bool debugger_detach(Debugger *debugger, Error *error)
{
    Run *run = &debugger->run;
    if (!debugger_require_run(debugger, error))
        return false;
    if (run->launch && launch_is_followed(run->launch))
        return FAIL(error, "cannot detach from a command, whose new processes would wait for ilk");
    if (run->selected && !detach(debugger, run->selected, error))
        return false;
    if (run->launch)
        launch_let_go(run->launch);
    debugger_leave(debugger);
    return true;
}

/* Detaches from the processes that outlive the command. An inferior that is stopped or stepping is
 * detached only once it runs freely again. */
static void release_survivors(Debugger *debugger)
{
    Run *run = &debugger->run;
    for (size_t i = run->inferiors.count; i-- > 0;) {
        Inferior *inferior = run->inferiors.items[i];
        int id = (int)inferior->process.id;
        Error ignored;
        if (!inferior_is_stopped(inferior) && !inferior->status.is_stepping &&
            process_is_alive(inferior->process) && detach(debugger, inferior, &ignored))
            notice(notices_of(debugger),
                   "the command has ended, and process %d runs on without the debugger", id);
    }
}

static void report_end(Debugger *debugger)
{
    Session *session = &debugger->session;
    Run *run = &debugger->run;
    VECTOR_EACH (each, &session->breakpoints.all) {
        const Breakpoint *breakpoint = *each;
        if (breakpoint->kind == BREAK_AT_CODE && breakpoint->number && !breakpoint->was_bound)
            notice(notices_of(debugger),
                   "breakpoint %u was never set: no module that was loaded has %s",
                   breakpoint->number, breakpoint->text);
    }
    ProcessExit exit = run->launch ? run->exit : (ProcessExit){.is_unknown = true};
    debugger_take_output(debugger);
    if (run->launch)
        launch_finish(run->launch);
    debugger_leave(debugger);
    TELL(&session->listener, exited, exit);
}

static void release_offers(Debugger *debugger, bool all)
{
    Run *run = &debugger->run;
    VECTOR_EACH (offer, &run->offers) {
        bool is_caught = startup_is_awaited(offer->process);
        bool is_ending = run->is_terminating || !process_is_alive(offer->process);
        if (!is_caught && !is_ending && !all && deadline_remaining(offer->deadline))
            continue;
        if (!is_caught && !is_ending)
            notice(notices_of(debugger),
                   "process %d runs without the debugger: the editor started no session for it",
                   (int)offer->process.id);
        launch_release(run->launch, offer->process, is_caught);
        offer->process.id = 0;
    }
    VECTOR_REMOVE_IF(offer, &run->offers, !offer->process.id);
}

void debugger_withdraw_offers(Debugger *debugger)
{
    release_offers(debugger, true);
}

void run_settle(Debugger *debugger)
{
    Run *run = &debugger->run;
    for (size_t i = run->inferiors.count; i-- > 0;)
        if (run->inferiors.items[i]->is_done)
            debugger_remove_ended(debugger, run->inferiors.items[i]);
    release_offers(debugger, run->has_command_ended);
    if (run->has_command_ended && !deadline_remaining(run->survival) && !run->is_terminating)
        release_survivors(debugger);
    if (run->is_on && !run->inferiors.count && (!run->launch || run->has_command_ended))
        report_end(debugger);
}

/* Gaining a process. */

static bool connect_worker(Debugger *debugger, Inferior *inferior, Connection connection,
                           Error *error)
{
    Run *run = &debugger->run;
    CLEANUP(buffer_deinit) Buffer body = {0};
    Codec codec = codec_writing(&body);
    connection.stops_at_entry = run->stops_at_entry;
    run->stops_at_entry = false;
    connection_code(&codec, &connection);
    inferior->program = process_program(&inferior->arena, inferior->process.id);
    if (!run->selected)
        run->selected = inferior;
    return inferior_request(debugger, inferior, (Message){MESSAGE_CONNECT, buffer_span(&body)},
                            NULL, error);
}

static bool await_runtime(const Run *run, const Startup *startup, Error *error)
{
    if (startup_await(startup))
        return true;
    return run->launch && !launch_is_followed(run->launch)
               ? launch_explain_no_runtime(run->launch, error)
               : FAIL(error, "its runtime did not accept a debugger");
}

/* The process is held before its runtime starts: by our launch, or by the ilk that has offered it.
 * Its worker gets ready while the runtime does. */
static bool catch_process(Debugger *debugger, ProcessKey process, Error *error)
{
    Run *run = &debugger->run;
    TargetStart start = {.is_launched = run->launch != NULL,
                         .enlarges_stacks = debugger->session.settings.exact != EXACT_OFF,
                         .image_log_folder =
                             run->launch ? launch_image_log_folder(run->launch) : NULL};
    if (start.enlarges_stacks)
        main_stack_enlarge(&start.main_stack, process.id);
    CLEANUP(startup_deinit) Startup startup = {0};
    bool is_prepared = startup_init(&startup, process.id, error);
    if (run->launch)
        launch_release(run->launch, process, is_prepared);
    Inferior *inferior =
        is_prepared ? inferior_create(debugger, (uint32_t)process.id, error) : NULL;
    if (inferior && await_runtime(run, &startup, error) &&
        connect_worker(debugger, inferior, (Connection){true, .start = start}, error))
        return true;
    if (inferior)
        inferior_destroy(debugger, inferior);
    return false;
}

static Arrival meet(Debugger *debugger, const LaunchEvent *arrival, Error *error)
{
    const Run *run = &debugger->run;
    const DebuggerFace *face = &debugger->face;
    CLEANUP(arena_deinit) Arena arena = {0};
    ProcessId id = arrival->process.id;
    if (arrival->is_child && !debugger->session.launch.follows_children) {
        error_format(error, "it is a child of the program, and children are not being followed");
        return ARRIVAL_REFUSED;
    }
    if (!temporary_folder_check(process_temporary_folder(&arena, id), error))
        return ARRIVAL_REFUSED;
    if (!run->inferiors.count || !face->meet)
        return ARRIVAL_TAKEN;
    error_format(error, "ilk is debugging process %d", (int)run->inferiors.items[0]->process.id);
    return face->meet(face->state.face, (uint32_t)id, process_program(&arena, id));
}

/* The next process of a script can start before the last one's worker has told of its end. */
static void await_ended_inferiors(Debugger *debugger)
{
    VECTOR_EACH (inferior, &debugger->run.inferiors)
        while (!(*inferior)->is_done && !process_is_alive((*inferior)->process))
            debugger_pump(debugger, true, CHECK_MILLISECONDS);
    run_settle(debugger);
}

static void on_arrival(Debugger *debugger, const LaunchEvent *arrival)
{
    Run *run = &debugger->run;
    Error error;
    await_ended_inferiors(debugger);
    Arrival choice = meet(debugger, arrival, &error);
    if (choice == ARRIVAL_OFFERED)
        VECTOR_PUSH(&run->offers, (Offer){arrival->process, deadline_in(OFFER_MILLISECONDS)});
    if (choice == ARRIVAL_REFUSED)
        launch_release(run->launch, arrival->process, false);
    if (choice == ARRIVAL_REFUSED ||
        (choice == ARRIVAL_TAKEN && !catch_process(debugger, arrival->process, &error)))
        notice(notices_of(debugger), "process %d runs without the debugger: %s",
               (int)arrival->process.id, error.message);
}

void run_serve_launch(Debugger *debugger)
{
    Run *run = &debugger->run;
    LaunchEvent event = launch_take_event(run->launch);
    if (event.kind == LAUNCH_ARRIVAL && run->has_command_ended) {
        launch_release(run->launch, event.process, false);
    } else if (event.kind == LAUNCH_ARRIVAL) {
        on_arrival(debugger, &event);
    } else if (event.kind == LAUNCH_ENDED) {
        run->has_command_ended = true;
        run->exit = event.exit;
        run->survival = deadline_in(SURVIVAL_MILLISECONDS);
    }
}

/* Beginning. */

static void begin_run(Debugger *debugger)
{
    debugger_leave(debugger);
    VECTOR_EACH (breakpoint, &debugger->session.breakpoints.all)
        (*breakpoint)->hits = (*breakpoint)->hits_before_ignore = 0;
    debugger->run.is_on = debugger->session.has_run = true;
}

/* Gives `is_sound`, and leaves the run if that is false. */
static bool keep_run_if(Debugger *debugger, bool is_sound)
{
    if (!is_sound)
        debugger_leave(debugger);
    return is_sound;
}

/* Without a runtimeconfig.json, dotnet takes the program to be self-contained, and gives a
 * misleading error. */
static bool check_runtime_config(Arena *arena, const char *program, Error *error)
{
    const char *path = path_with_extension(arena, path_absolute(arena, program), RUNTIME_CONFIG);
    return file_exists(path) ||
           FAIL(error, "%s is missing, which says what runtime it needs", path);
}

static bool launch(Debugger *debugger, Hosting hosting, Error *error)
{
    Session *session = &debugger->session;
    Run *run = &debugger->run;
    const char *additions[] = {
        switch_for_no_precompiled(&session->arena, session->settings.no_precompiled), NULL};
    if (hosting == HOSTED_BY_DOTNET &&
        !check_runtime_config(&session->arena, session->launch.path, error))
        return false;
    run->launch = launch_create(&session->launch, hosting, additions, error);
    run->awaits_stop = true;
    return run->launch &&
           (launch_is_followed(run->launch) ||
            catch_process(debugger, process_key((ProcessId)launch_process_id(run->launch)), error));
}

bool debugger_run(Debugger *debugger, bool stops_at_entry, Error *error)
{
    Session *session = &debugger->session;
    if (!session->launch.path)
        return FAIL(error, "there is no program to run");
    begin_run(debugger);
    debugger->run.stops_at_entry = stops_at_entry || session->launch.stops_at_entry;
    Hosting hosting;
    return keep_run_if(debugger, session_read_program(session, &hosting, error) &&
                                     (launch(debugger, hosting, error) ||
                                      FAIL_WITHIN(error, "cannot run %s", session->launch.path)));
}

void debugger_list_attachable(Arena *arena, AttachableProcesses *candidates)
{
    target_list_attachable(arena, candidates);
}

bool debugger_attach(Debugger *debugger, uint32_t process_id, Error *error)
{
    begin_run(debugger);
    Inferior *inferior = inferior_create(debugger, process_id, error);
    if (!keep_run_if(debugger,
                     inferior && connect_worker(debugger, inferior, (Connection){0}, error)))
        return false;
    session_drop_modules(&debugger->session, NULL);
    return true;
}

bool debugger_catch(Debugger *debugger, uint32_t process_id, Error *error)
{
    begin_run(debugger);
    debugger->run.awaits_stop = true;
    return keep_run_if(debugger,
                       catch_process(debugger, process_key((ProcessId)process_id), error));
}
