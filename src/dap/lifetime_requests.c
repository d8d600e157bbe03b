/* The requests that begin and end a session. A program starts once the client has both named it and
 * set its breakpoints, in whichever order. */
#include "dap/launch_settings.h"
#include "debug/session/execution.h"
#include "debug/session/lifetime.h"
#include "target/cordebug/lifetime.h"

static void describe_exception_filter(json_t *filters, const char *name, const char *label,
                                      bool is_default)
{
    json_array_append_new(
        filters, json_pack("{s:s, s:s, s:b, s:b, s:s}", "filter", name, "label", label, "default",
                           is_default, "supportsCondition", true, "conditionDescription",
                           "Types to stop at, parted by commas; or after a !, those to pass over"));
}

bool request_initialize(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    static const char *const capabilities[] = {"supportsConfigurationDoneRequest",
                                               "supportsFunctionBreakpoints",
                                               "supportsConditionalBreakpoints",
                                               "supportsHitConditionalBreakpoints",
                                               "supportsLogPoints",
                                               "supportsExceptionFilterOptions",
                                               "supportsExceptionInfoRequest",
                                               "supportsEvaluateForHovers",
                                               "supportsClipboardContext",
                                               "supportsValueFormattingOptions",
                                               "supportsSetVariable",
                                               "supportsSetExpression",
                                               "supportsCompletionsRequest",
                                               "supportsCancelRequest",
                                               "supportsGotoTargetsRequest",
                                               "supportsSteppingGranularity",
                                               "supportsDisassembleRequest",
                                               "supportsReadMemoryRequest",
                                               "supportsInstructionBreakpoints",
                                               "supportsDelayedStackTraceLoading",
                                               "supportsModulesRequest",
                                               "supportsRestartRequest",
                                               "supportsTerminateRequest",
                                               "supportTerminateDebuggee"};
    bool lines_start_at_1 = true, columns_start_at_1 = true;
    const char *path_format = "path";
    if (!READ_FIELDS(arguments, error, OPTIONAL("linesStartAt1", &lines_start_at_1),
                     OPTIONAL("columnsStartAt1", &columns_start_at_1),
                     OPTIONAL("pathFormat", &path_format),
                     OPTIONAL("supportsMemoryReferences", &adapter->client_reads_memory),
                     OPTIONAL("supportsRunInTerminalRequest", &adapter->client_has_terminal)))
        return false;
    if (strcmp(path_format, "path") != 0)
        return FAIL(error, "'pathFormat' must be 'path'");
    adapter->first_line = lines_start_at_1;
    adapter->first_column = columns_start_at_1;
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        json_put_flag(body, capabilities[i], true);
    json_t *filters = json_put_list(body, "exceptionBreakpointFilters");
    describe_exception_filter(filters, FILTER_THROWN, "All Exceptions", false);
    describe_exception_filter(filters, FILTER_USER_UNHANDLED, "User-Unhandled Exceptions", true);
    send_event(adapter, "initialized", NULL);
    return true;
}

static bool run(Adapter *adapter, Error *error)
{
    if (adapter->process_id)
        return session_continue(&adapter->session, error);
    if ((adapter->terminal_kind && adapter->terminal <= 0 && !terminal_borrow(adapter, error)) ||
        !session_run(&adapter->session, error))
        return false;
    if (adapter->terminal_kind)
        terminal_name_program(adapter);
    return true;
}

/* Not every client shows the failure of `configurationDone`. */
static bool start_if_ready(Adapter *adapter, Error *error)
{
    breakpoints_report_changes(adapter);
    if (!adapter->is_configured || !adapter->is_named || adapter->has_started)
        return true;
    adapter->has_started = true;
    if (run(adapter, error))
        return true;
    notice(&adapter->session.listener.notices, "%s", error->message);
    report_end(adapter);
    return false;
}

static bool name_program(Adapter *adapter, const json_t *arguments, bool attaches, Error *error)
{
    Session *session = &adapter->session;
    if (session->process)
        return FAIL(error, "a program is being debugged already");
    adapter->has_started = adapter->has_terminated = false;
    references_forget(adapter);
    adapter->is_named =
        attaches ? settings_read_attach(adapter, arguments, error) &&
                       session_attach(session, adapter->process_id, error)
                 : settings_read_launch(adapter, arguments, error) && session_load(session, error);
    return adapter->is_named && start_if_ready(adapter, error);
}

bool request_launch(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    (void)body;
    return name_program(adapter, arguments, false, error);
}

bool request_attach(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    (void)body;
    return name_program(adapter, arguments, true, error);
}

bool request_configuration_done(Adapter *adapter, const json_t *arguments, json_t *body,
                                Error *error)
{
    (void)arguments;
    (void)body;
    adapter->is_configured = true;
    return start_if_ready(adapter, error);
}

bool request_restart(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    (void)body;
    json_t *latest = adapter->launch;
    if (!adapter->is_named)
        return FAIL(error, "there is no program to restart");
    if (!READ_FIELDS(arguments, error, OPTIONAL("arguments", &latest)))
        return false;
    json_incref(latest);
    session_leave(&adapter->session);
    bool is_restarted = name_program(adapter, latest, adapter->process_id, error);
    json_decref(latest);
    if (!is_restarted)
        report_end(adapter);
    return is_restarted;
}

/* The program may ignore the first request. A second one kills it. */
bool request_terminate(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    (void)arguments;
    (void)body;
    (void)error;
    Session *session = &adapter->session;
    if (!session->process) {
        report_end(adapter);
    } else if (clr_process_is_terminating(session->process)) {
        clr_process_kill(session->process);
    } else {
        bool was_stopped = session->state == SESSION_STOPPED;
        ClrThreadId thread = session->stop.thread;
        references_forget(adapter);
        session_terminate(session);
        if (was_stopped && session->state == SESSION_RUNNING)
            send_event(adapter, "continued",
                       json_pack("{s:I, s:b}", "threadId", (json_int_t)thread,
                                 "allThreadsContinued", true));
    }
    return true;
}

bool request_disconnect(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    (void)body;
    Session *session = &adapter->session;
    bool kills = !adapter->process_id;
    if (!READ_FIELDS(arguments, error, OPTIONAL("terminateDebuggee", &kills)))
        return false;
    if (kills)
        session_kill(session);
    else if (session->process && !session_detach(session, error))
        return false;
    if (adapter->has_started)
        report_end(adapter);
    return true;
}
