/* The client sets a group of breakpoints at a time, replacing the group's earlier breakpoints.
 * Those that it repeats unchanged keep their numbers and their hit counts. */
#include "dap/adapter.h"
#include "debug/breakpoints/arming.h"
#include "debug/breakpoints/triggers.h"
#include "debug/session/breakpoints.h"
#include "debug/session/execution.h"

enum {
    MOST_BREAKPOINTS = 4096 /* In one request, where each is compared with all the others. */
};

/* Gives null on a failure. */
typedef Breakpoint *BreakpointMaker(Adapter *adapter, const json_t *group, const json_t *wanted,
                                    Error *error);

static Breakpoint *breakpoint_of(Adapter *adapter, const ClientBreakpoint *known)
{
    Error ignored;
    return session_find_breakpoint(adapter->session, known->number, &ignored);
}

static json_t *describe(Adapter *adapter, const Breakpoint *breakpoint)
{
    bool is_set = breakpoint->kind != BREAK_AT_CODE || breakpoint->sites.count;
    json_t *described =
        json_pack("{s:I, s:b}", "id", (json_int_t)breakpoint->number, "verified", is_set);
    if (breakpoint->sites.count) {
        describe_place(adapter, described, breakpoint->sites.items[0].place);
        put_address(adapter, described, "instructionReference", breakpoint->sites.items[0].place,
                    breakpoint->location.address);
    } else if (!is_set) {
        json_put_string(described, "reason", "pending");
        json_put_string(described, "message", "No module that is loaded has this code yet.");
        if (breakpoint->location.kind == LOCATION_LINE)
            json_put_number(described, "line",
                            breakpoint->location.number - 1 + adapter->first_line);
    }
    const char *origin =
        json_string_value(json_object_get(json_object_get(described, "source"), "origin"));
    if (origin && strcmp(origin, ORIGIN_CHANGED) == 0)
        json_put_string(described, "message", "The source file has " ORIGIN_CHANGED ".");
    /* An editor would keep the column, and ask for that one statement from then on. */
    if (!breakpoint->location.column) {
        json_object_del(described, "column");
        json_object_del(described, "endColumn");
    }
    return described;
}

/* Gives a reference to the description, which is remembered as the one that the client has. */
static json_t *describe_anew(Adapter *adapter, ClientBreakpoint *known)
{
    json_t *now = describe(adapter, breakpoint_of(adapter, known));
    if (!json_equal(known->reported, now))
        known->entry.size = 0;
    json_decref(known->reported);
    known->reported = now;
    return json_incref(now);
}

void breakpoints_report_changes(Adapter *adapter)
{
    VECTOR_EACH (known, &adapter->breakpoints) {
        json_t *before = json_incref(known->reported), *now = describe_anew(adapter, known);
        if (before && !json_equal(before, now))
            send_event(adapter, "breakpoint",
                       json_pack("{s:s, s:O}", "reason", "changed", "breakpoint", now));
        json_decref(before);
        json_decref(now);
    }
}

static void client_breakpoint_deinit(ClientBreakpoint *known)
{
    json_decref(known->group);
    json_decref(known->request);
    json_decref(known->reported);
    buffer_deinit(&known->entry);
    *known = (ClientBreakpoint){0};
}

static void forget(Adapter *adapter, ClientBreakpoint *known)
{
    session_delete_breakpoint(adapter->session, breakpoint_of(adapter, known));
    client_breakpoint_deinit(known);
}

void client_breakpoints_deinit(Adapter *adapter)
{
    VECTOR_EACH (known, &adapter->breakpoints)
        client_breakpoint_deinit(known);
    vector_deinit(&adapter->breakpoints);
}

void client_breakpoint_put_copy(Adapter *adapter, const ClientBreakpoint *model, Span entry)
{
    VECTOR_EACH (known, &adapter->breakpoints)
        if (known->number == model->number)
            client_breakpoint_deinit(known);
    VECTOR_REMOVE_IF(known, &adapter->breakpoints, !known->number);
    if (!model->request || !breakpoint_of(adapter, model))
        return;
    VECTOR_PUSH(&adapter->breakpoints,
                (ClientBreakpoint){model->number, json_incref(model->group),
                                   json_incref(model->request),
                                   .reported = json_incref(model->reported)});
    buffer_add(&VECTOR_LAST(&adapter->breakpoints)->entry, entry);
}

static bool is_among(const json_t *item, const json_t *list)
{
    JSON_EACH (each, list)
        if (json_equal(each, item))
            return true;
    return false;
}

static ClientBreakpoint *find_or_make(Adapter *adapter, json_t *group, json_t *wanted,
                                      BreakpointMaker *make, Error *error)
{
    VECTOR_EACH (known, &adapter->breakpoints)
        if (json_equal(known->group, group) && json_equal(known->request, wanted))
            return known;
    const Breakpoint *breakpoint = make(adapter, group, wanted, error);
    if (!breakpoint)
        return NULL;
    VECTOR_PUSH(&adapter->breakpoints, (ClientBreakpoint){breakpoint->number, json_incref(group),
                                                          .request = json_incref(wanted)});
    return VECTOR_LAST(&adapter->breakpoints);
}

static json_t *describe_refusal(Adapter *adapter, const Error *error)
{
    return json_pack("{s:I, s:b, s:s, s:o}", "id",
                     (json_int_t)session_reserve_breakpoint_number(adapter->session), "verified",
                     false, "reason", "failed", "message", json_of_text(span_of(error->message)));
}

/* Takes over the reference to the group. */
static bool replace_group(Adapter *adapter, json_t *given_group, const json_t *all_wanted,
                          BreakpointMaker *make, json_t *body, Error *error)
{
    json_auto_t *group = given_group;
    if (json_array_size(all_wanted) > MOST_BREAKPOINTS)
        return FAIL(error, "at most %d breakpoints can be set at once", MOST_BREAKPOINTS);
    HOLD_UNTIL_SCOPE_ENDS(adapter->session);
    VECTOR_EACH (known, &adapter->breakpoints)
        if (json_equal(known->group, group) && !is_among(known->request, all_wanted))
            forget(adapter, known);
    VECTOR_REMOVE_IF(known, &adapter->breakpoints, !known->number);
    json_t *answers = json_put_list(body, "breakpoints");
    JSON_EACH (wanted, all_wanted) {
        Error refusal;
        ClientBreakpoint *known = find_or_make(adapter, group, wanted, make, &refusal);
        json_array_append_new(answers, known ? describe_anew(adapter, known)
                                             : describe_refusal(adapter, &refusal));
    }
    session_arm_breakpoints(adapter->session);
    return true;
}

static Breakpoint *make_at(Adapter *adapter, const char *text, const Location *location,
                           const json_t *wanted, Error *error)
{
    Session *session = adapter->session;
    const char *condition = "", *hits = "", *message = "";
    HitRule rule;
    if (!READ_FIELDS(wanted, error, OPTIONAL("condition", &condition),
                     OPTIONAL("hitCondition", &hits), OPTIONAL("logMessage", &message)))
        return NULL;
    Span hit_rule = span_trim(span_of(hits));
    bool is_constant = hit_rule_parse(&rule, hit_rule, error);
    if (!is_constant && !trigger_check_hit_expression(session, hit_rule, error))
        return NULL;
    Breakpoint *breakpoint =
        session_add_breakpoint(session, span_of(text), location, span_of(condition), error);
    if (!breakpoint)
        return NULL;
    if (is_constant)
        breakpoint->rule = rule;
    else
        breakpoint_set_hit_expression(breakpoint, hit_rule);
    breakpoint_set_message(breakpoint, span_of(message));
    return breakpoint;
}

static Breakpoint *make_in_source(Adapter *adapter, const json_t *source, const json_t *wanted,
                                  Error *error)
{
    Location location;
    if (!read_location(adapter, source, wanted, &location, error))
        return NULL;
    const char *text = arena_format(session_stop_arena(adapter->session), "%.*s:%u",
                                    SPAN_ARGS(location.name), location.number);
    return make_at(adapter, text, &location, wanted, error);
}

bool request_set_breakpoints(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    json_t *source;
    JsonList wanted = {0}, lines = {0};
    const char *path = "";
    uint32_t served = 0;
    if (!READ_FIELDS(arguments, error, REQUIRED("source", &source),
                     OPTIONAL("breakpoints", &wanted), OPTIONAL("lines", &lines)) ||
        !READ_FIELDS(source, error, OPTIONAL("path", &path), OPTIONAL("sourceReference", &served)))
        return false;
    json_auto_t *all_wanted = wanted.items ? json_incref(wanted.items) : json_array();
    if (!wanted.items)
        JSON_EACH (line, lines.items)
            json_put(json_add_object(all_wanted), "line", json_incref(line));
    json_t *group =
        json_pack("{s:s, s:I}", "path", served ? "" : path, "sourceReference", (json_int_t)served);
    return replace_group(adapter, group, all_wanted, make_in_source, body, error);
}

static Breakpoint *make_by_name(Adapter *adapter, const json_t *group, const json_t *wanted,
                                Error *error)
{
    (void)group;
    Session *session = adapter->session;
    const char *name;
    Location location;
    return READ_FIELDS(wanted, error, REQUIRED("name", &name)) &&
                   session_parse_location(session, span_trim(span_of(name)), &location,
                                          session_stop_arena(session), error)
               ? make_at(adapter, name, &location, wanted, error)
               : NULL;
}

bool request_set_function_breakpoints(Adapter *adapter, const json_t *arguments, json_t *body,
                                      Error *error)
{
    JsonList wanted;
    if (!READ_FIELDS(arguments, error, REQUIRED("breakpoints", &wanted)))
        return false;
    return replace_group(adapter, json_string("functions"), wanted.items, make_by_name, body,
                         error);
}

static Breakpoint *make_at_address(Adapter *adapter, const json_t *group, const json_t *wanted,
                                   Error *error)
{
    (void)group;
    uint64_t address;
    Location location;
    if (!read_memory_address(wanted, "instructionReference", &address, error) ||
        !locate_instruction(adapter, address, &location, error))
        return NULL;
    return make_at(adapter,
                   arena_format(session_stop_arena(adapter->session), "IL_%04x", location.number),
                   &location, wanted, error);
}

bool request_set_instruction_breakpoints(Adapter *adapter, const json_t *arguments, json_t *body,
                                         Error *error)
{
    JsonList wanted;
    if (!READ_FIELDS(arguments, error, REQUIRED("breakpoints", &wanted)))
        return false;
    return replace_group(adapter, json_string("instructions"), wanted.items, make_at_address, body,
                         error);
}

static Breakpoint *make_catch(Adapter *adapter, const json_t *group, const json_t *wanted,
                              Error *error)
{
    (void)group;
    const char *filter, *types = "";
    if (!READ_FIELDS(wanted, error, REQUIRED("filterId", &filter), OPTIONAL("condition", &types)))
        return NULL;
    bool is_thrown = strcmp(filter, FILTER_THROWN) == 0;
    if (is_thrown || strcmp(filter, FILTER_USER_UNHANDLED) == 0)
        return session_add_catchpoint(adapter->session,
                                      is_thrown ? BREAK_ON_THROW : BREAK_ON_USER_UNHANDLED,
                                      span_of(types), (Span){0}, error);
    error_format(error, "there is no exception filter named '%s'", filter);
    return NULL;
}

bool request_set_exception_breakpoints(Adapter *adapter, const json_t *arguments, json_t *body,
                                       Error *error)
{
    JsonList filters = {0}, options = {0};
    if (!READ_FIELDS(arguments, error, OPTIONAL("filters", &filters),
                     OPTIONAL("filterOptions", &options)))
        return false;
    json_auto_t *wanted = json_array();
    JSON_EACH (filter, filters.items)
        json_put(json_add_object(wanted), "filterId", json_incref(filter));
    json_array_extend(wanted, options.items);
    return replace_group(adapter, json_string("exceptions"), wanted, make_catch, body, error);
}
