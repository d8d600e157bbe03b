/* The requests that begin and end a session. A program starts once the client has both named it and
 * set its breakpoints, in whichever order. */
#include "base/path.h"
#include "dap/launch_settings.h"
#include "debug/session/lifetime.h"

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
                                               "supportsStepInTargetsRequest",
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
                     OPTIONAL("supportsInvalidatedEvent", &adapter->client_takes_invalidation),
                     OPTIONAL("supportsMemoryReferences", &adapter->client_reads_memory),
                     OPTIONAL("supportsStartDebuggingRequest", &adapter->client_starts_sessions),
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
    if (adapter->is_process_offered)
        return debugger_catch(adapter->debugger, adapter->process_id, error);
    if (adapter->process_id)
        return debugger_continue(adapter->debugger, error);
    if ((adapter->terminal_kind && !stream_is_open(adapter->terminal.lender) &&
         !terminal_borrow(adapter, error)) ||
        !debugger_run(adapter->debugger, false, error))
        return false;
    if (adapter->terminal_kind)
        terminal_name_program(adapter);
    return true;
}

/* A failure is also sent as a notice, since not every client shows that `configurationDone`
 * failed. */
static bool start_if_ready(Adapter *adapter, Error *error)
{
    breakpoints_report_changes(adapter);
    if (!adapter->is_configured || !adapter->is_named || adapter->has_started)
        return true;
    adapter->has_started = true;
    if (run(adapter, error))
        return true;
    notice(session_notices(adapter->session), "%s", error->message);
    report_end(adapter);
    return false;
}

static bool name_program(Adapter *adapter, const json_t *arguments, bool attaches, Error *error)
{
    if (debugger_has_run(adapter->debugger))
        return FAIL(error, "a program is being debugged already");
    adapter->has_started = adapter->has_terminated = false;
    references_forget(adapter);
    adapter->is_named = attaches
                            ? settings_read_attach(adapter, arguments, error) &&
                                  (adapter->is_process_offered ||
                                   debugger_attach(adapter->debugger, adapter->process_id, error))
                            : settings_read_launch(adapter, arguments, error) &&
                                  session_load(adapter->session, error);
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
    if (!adapter->is_named || adapter->is_process_offered)
        return FAIL(error, "there is no program to restart");
    if (!READ_FIELDS(arguments, error, OPTIONAL("arguments", &latest)))
        return false;
    json_incref(latest);
    debugger_leave(adapter->debugger);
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
    if (!debugger_has_run(adapter->debugger)) {
        report_end(adapter);
        return true;
    }
    InferiorInfo before = debugger_selected(adapter->debugger);
    debugger_terminate(adapter->debugger);
    InferiorInfo after = debugger_selected(adapter->debugger);
    if (before.is_stopped && after.number && !after.is_stopped)
        send_event(adapter, "continued",
                   json_pack("{s:I, s:b}", "threadId", (json_int_t)before.thread,
                             "allThreadsContinued", true));
    return true;
}

bool request_disconnect(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    (void)body;
    Debugger *debugger = adapter->debugger;
    bool kills = !adapter->process_id;
    if (!READ_FIELDS(arguments, error, OPTIONAL("terminateDebuggee", &kills)))
        return false;
    if (kills)
        debugger_kill(debugger);
    else if (debugger_has_run(debugger) && !debugger_detach(debugger, error))
        return false;
    if (adapter->has_started)
        report_end(adapter);
    return true;
}

/* A DAP session has one process at a time, so another process needs a new session, which gets this
 * session's settings. */
Arrival offer_to_client(void *face, uint32_t process_id, const char *program)
{
    Adapter *adapter = face;
    if (!adapter->client_starts_sessions)
        return ARRIVAL_REFUSED;
    json_t *settings = json_deep_copy(adapter->launch);
    /* Left out, or the editor would act on them again. */
    static const char *const own[] = {"request", "__sessionId", "preLaunchTask", "postDebugTask"};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        json_object_del(settings, own[i]);
    json_put_string(settings, "name",
                    arena_format(&adapter->launch_arena, "%.*s (%u)",
                                 SPAN_ARGS(path_name(span_of(program))), process_id));
    json_put_number(settings, "processId", process_id);
    json_put_flag(settings, SETTING_OFFERED, true);
    send_request(adapter, "startDebugging",
                 json_pack("{s:s, s:o}", "request", "attach", "configuration", settings));
    return ARRIVAL_OFFERED;
}
