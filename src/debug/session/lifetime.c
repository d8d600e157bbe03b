#include "debug/session/lifetime.h"

#include "base/path.h"
#include "debug/code_kind/switches.h"
#include "debug/modules/loading.h"
#include "debug/modules/overwritten.h"
#include "debug/session/events.h"
#include "debug/session/execution.h"
#include "host/deployment.h"
#include "os/real_path.h"

enum {
    ATTACH_MILLISECONDS = 30000
};

bool session_load(Session *session, Error *error)
{
    ClrHosting hosting;
    return session_read_program(session, &hosting, error);
}

/* Without one, dotnet takes the program for a self-contained one and complains of other things. */
static bool check_runtime_config(Arena *arena, const char *program, Error *error)
{
    const char *path = path_with_extension(arena, path_absolute(arena, program), RUNTIME_CONFIG);
    return file_exists(path) ||
           FAIL(error, "%s is missing, which says what runtime it needs", path);
}

static void make_room(Session *session)
{
    session_leave(session);
    VECTOR_EACH (breakpoint, &session->breakpoints.all)
        (*breakpoint)->hits = 0;
}

static ClrProcess *launch(Session *session, ClrHosting hosting, Error *error)
{
    const Target *target = &session->target;
    const char *additions[] = {
        switch_for_no_precompiled(&session->arena, session->settings.no_precompiled), NULL};
    CLEANUP(vector_deinit) VECTOR(const char *) command = {0};
    VECTOR_PUSH(&command, target->path);
    for (const char *const *argument = target->arguments; argument && *argument; argument++)
        VECTOR_PUSH(&command, *argument);
    VECTOR_PUSH(&command, NULL);
    ClrLaunch settings = {.command = command.items,
                          .hosting = hosting,
                          .folder = target->folder,
                          .environment = target->environment,
                          .additions = additions,
                          .captures_output = target->captures_output,
                          .streams = target->streams,
                          .takes_interrupts = target->takes_interrupts,
                          .enlarges_stacks = session->settings.exact != EXACT_OFF};
    return clr_process_launch(&settings, error);
}

bool session_run(Session *session, Error *error)
{
    const Target *target = &session->target;
    if (!target->path)
        return FAIL(error, "there is no program to run");
    ClrHosting hosting;
    make_room(session);
    if (!session_read_program(session, &hosting, error))
        return false;
    if (hosting != CLR_HOSTED_BY_DOTNET ||
        check_runtime_config(&session->arena, target->path, error))
        session->process = launch(session, hosting, error);
    if (!session->process)
        return FAIL_WITHIN(error, "cannot run %s", target->path);
    session->state = SESSION_RUNNING;
    return !target->stops_at_entry || session_stop_at_entry(session, error);
}

bool session_stop_at_entry(Session *session, Error *error)
{
    return breakpoints_add_goal(&session->breakpoints, &(Location){.kind = LOCATION_ENTRY},
                                &session->modules, error);
}

/* The runtime does not say when it has reported all that is there. But it makes those reports in
 * one go, and modules are among them. */
static bool take_first_events(Session *session, Error *error)
{
    Deadline deadline = deadline_in(ATTACH_MILLISECONDS);
    while (!session->has_exited && session_await_event(session, NO_DESCRIPTOR, deadline)) {
        ClrEvent event = session_take_event(session);
        if (event.kind == CLR_EVENT_FAULT)
            break;
        if (!clr_event_halts(&event))
            continue;
        if (session->modules.count && !clr_process_has_more_events(session->process))
            return true;
        clr_process_continue(session->process);
    }
    return FAIL(error, "the process %s", session->has_exited ? "has ended" : "does not answer");
}

bool session_attach(Session *session, uint32_t process_id, Error *error)
{
    make_room(session);
    session->process = clr_process_attach(process_id, error);
    if (!session->process)
        return false;
    session_drop_modules(session, NULL);
    session->state = SESSION_RUNNING;
    if (!take_first_events(session, error)) {
        session_leave(session);
        return false;
    }
    session_find_overwritten(session);
    if (session->settings.no_precompiled || session->settings.no_optimize)
        notice(&session->listener.notices,
               "it is too late for --no-precompiled and --no-optimize in the modules that are "
               "loaded; try 'deoptimize METHOD'");
    session_stop_as_paused(session);
    return true;
}

static void forget_runtime(Session *session, bool was_launched)
{
    step_deinit(&session->step);
    breakpoints_delete_goals(&session->breakpoints);
    breakpoints_forget_addresses(&session->breakpoints);
    exact_reset(&session->exact);
    map_deinit(&session->guarded);
    session->guarded = (Map){0};
    session->breakpoints.room = 0;
    bool is_read_ahead = session->target.path && was_launched;
    session_drop_modules(session, is_read_ahead ? session->program : NULL);
    while (session->threads.count)
        session_remove_thread(session, VECTOR_LAST(&session->threads)->id);
    session->other_threads = 0;
    session->pending.count = 0;
    session->lacks_user_marks = session->is_in_call = false;
    session_forget_stop(session);
}

void session_forget_runtime(Session *session)
{
    forget_runtime(session, clr_process_was_launched(session->process));
}

/* Kills only a process that we launched, or that was asked to die. */
static void end_process(Session *session)
{
    bool was_launched = clr_process_was_launched(session->process);
    clr_process_end(session->process);
    forget_runtime(session, was_launched);
    clr_process_destroy(session->process);
    session->process = NULL;
    session->state = SESSION_IDLE;
    session->has_exited = false;
}

void session_kill(Session *session)
{
    if (!session->process)
        return;
    clr_process_kill(session->process);
    end_process(session);
}

static bool detach_once_safe(Session *session, Error *error)
{
    if (!clr_process_pause(session->process, error))
        return false;
    session_forget_runtime(session);
    bool is_detached = clr_process_detach(session->process, error);
    end_process(session);
    return is_detached;
}

bool session_detach(Session *session, Error *error)
{
    if (!session->process)
        return session_require_stop(session, error);
    if (clr_process_is_followed(session->process))
        return FAIL(error, "cannot detach from a command, whose new processes would wait for ilk");
    if (session->is_in_call)
        return FAIL(error, "cannot detach while a thread is in a call that could not be ended");
    return detach_once_safe(session, error);
}

static bool is_still_wanted(const Session *session)
{
    VECTOR_EACH (breakpoint, &session->breakpoints.all)
        if ((*breakpoint)->kind == BREAK_AT_CODE && (*breakpoint)->is_enabled)
            return true;
    return session->state == SESSION_STOPPED || session->step.thread || session->is_in_call ||
           clr_process_is_terminating(session->process);
}

void session_on_command_ended(Session *session)
{
    Error ignored;
    bool is_let_go = !is_still_wanted(session) && clr_process_pause(session->process, &ignored);
    if (is_let_go) {
        session_forget_runtime(session);
        is_let_go = clr_process_detach(session->process, &ignored);
    }
    notice(&session->listener.notices, "the command has ended, and process %u %s",
           clr_process_id(session->process),
           is_let_go ? "runs on without the debugger" : "is still being debugged");
}

void session_leave(Session *session)
{
    Error error;
    if (session->process && !session->has_exited && !clr_process_was_launched(session->process) &&
        !detach_once_safe(session, &error))
        notice(&session->listener.notices, "%s", error.message);
    if (session->process)
        end_process(session);
}

void session_settle_exit(Session *session)
{
    if (!session->has_exited)
        return;
    VECTOR_EACH (each, &session->breakpoints.all) {
        const Breakpoint *breakpoint = *each;
        if (breakpoint->kind == BREAK_AT_CODE && breakpoint->number && !breakpoint->was_bound)
            notice(&session->listener.notices,
                   "breakpoint %u was never set: no module that was loaded has %s",
                   breakpoint->number, breakpoint->text);
    }
    end_process(session);
    TELL(&session->listener, exited, session->exit);
}
