/* The commands that say where and when the program is to stop. */
#include "console/command.h"
#include "debug/breakpoints/arming.h"
#include "debug/session/breakpoints.h"
#include "format/pdb/names.h"

static bool parse_break_location(Session *session, Span *text, Location *location, Error *error)
{
    Arena *arena = session_stop_arena(session);
    if (!text->size) {
        const Frame *frame = session_require_frame(session, error);
        if (!frame)
            return FAIL(error, "break needs a location: FILE:LINE, METHOD or METHOD+IL_OFFSET");
        CLEANUP(buffer_deinit) Buffer here = {0};
        name_method(&here, debug_module_metadata(frame->place.module), frame->place.method);
        buffer_format(&here, "+IL_%04x", frame->last_stop);
        uint32_t line = place_line(frame->place).line;
        *text = span_of(line ? arena_format(arena, "%u", line)
                             : arena_string(arena, buffer_span(&here)));
    }
    return session_parse_location(session, *text, location, arena, error);
}

static Breakpoint *add_at(Session *session, Span text, Span condition, Error *error)
{
    Location location;
    return parse_break_location(session, &text, &location, error)
               ? session_add_breakpoint(session, text, &location, condition, error)
               : NULL;
}

static void announce(Session *session, const Breakpoint *breakpoint)
{
    view_breakpoint(breakpoint, 0);
    session_arm_breakpoints(session);
}

/* Removes `if CONDITION` from the end of the text, and returns the condition. */
static Span take_condition(Span *text)
{
    Span condition = *text;
    if (span_take(&condition, SPAN("if "))) {
        text->size = 0;
        return condition;
    }
    size_t start = span_search(*text, SPAN(" if "));
    *text = span_trim(span_make(text->data, start));
    return span_skip(condition, start + strlen(" if "));
}

static bool add_breakpoint(Session *session, Span text, bool is_temporary, Error *error)
{
    Span condition = take_condition(&text);
    Breakpoint *breakpoint = add_at(session, text, condition, error);
    if (!breakpoint)
        return false;
    breakpoint->is_temporary = is_temporary;
    announce(session, breakpoint);
    return true;
}

bool command_break(Interpreter *interpreter, Span text, Error *error)
{
    return add_breakpoint(interpreter->view.session, text, false, error);
}

bool command_tbreak(Interpreter *interpreter, Span text, Error *error)
{
    return add_breakpoint(interpreter->view.session, text, true, error);
}

/* A location has spaces only within quotes or brackets. */
static Span take_location(Span *text)
{
    size_t size = 0;
    bool is_quoted = false;
    for (int depth = 0; size < text->size && (depth || is_quoted || !isspace(text->data[size]));
         size++) {
        is_quoted ^= text->data[size] == '"' || text->data[size] == '\'';
        depth += (text->data[size] == '(') - (text->data[size] == ')');
    }
    Span location = span_make(text->data, size - (span_at(*text, size - 1) == ','));
    *text = span_trim(span_skip(*text, size));
    return location;
}

bool command_log(Interpreter *interpreter, Span text, Error *error)
{
    Span location = take_location(&text);
    if (text.size > 1 && span_starts_with(text, SPAN("\"")) && span_ends_with(text, SPAN("\"")))
        text = span_make(text.data + 1, text.size - 2);
    if (!text.size)
        return FAIL(error, "log needs a location and a message, as in: log Program.cs:9 i is {i}");
    Breakpoint *breakpoint = add_at(interpreter->view.session, location, (Span){0}, error);
    if (!breakpoint)
        return false;
    breakpoint_set_message(breakpoint, text);
    announce(interpreter->view.session, breakpoint);
    return true;
}

static void append_catch(Buffer *line, const Breakpoint *breakpoint)
{
    line_format(line, "%s %s", *breakpoint->text ? breakpoint->text : "any exception",
                breakpoint->kind == BREAK_ON_THROW ? "thrown" : "unhandled in your code");
}

bool command_catch(Interpreter *interpreter, Span text, Error *error)
{
    Span condition = take_condition(&text), when = command_take_word(&text);
    if (!span_is(when, "throw") && !span_is(when, "unhandled"))
        return FAIL(error, "expected 'catch throw' or 'catch unhandled', and then any types");
    Breakpoint *breakpoint = session_add_catchpoint(
        interpreter->view.session,
        span_is(when, "throw") ? BREAK_ON_THROW : BREAK_ON_USER_UNHANDLED, text, condition, error);
    if (!breakpoint)
        return false;
    CLEANUP(buffer_deinit) Buffer line = {0};
    line_format(&line, "Catchpoint %u for ", breakpoint->number);
    append_catch(&line, breakpoint);
    line_print(&line);
    return true;
}

bool command_condition(Interpreter *interpreter, Span text, Error *error)
{
    Breakpoint *breakpoint = command_take_breakpoint(interpreter, &text, error);
    return breakpoint && session_set_condition(interpreter->view.session, breakpoint, text, error);
}

bool command_hits(Interpreter *interpreter, Span text, Error *error)
{
    Breakpoint *breakpoint = command_take_breakpoint(interpreter, &text, error);
    HitRule rule;
    if (!breakpoint || !hit_rule_parse(&rule, text, error))
        return false;
    breakpoint->rule = rule;
    return true;
}

bool command_ignore(Interpreter *interpreter, Span text, Error *error)
{
    Breakpoint *breakpoint = command_take_breakpoint(interpreter, &text, error);
    uint32_t count = 0;
    if (!breakpoint || !command_parse_number(text, &count, error))
        return false;
    session_ignore_hits(interpreter->view.session, breakpoint, count);
    return true;
}

static bool set_enabled(Interpreter *interpreter, Span text, bool is_enabled, Error *error)
{
    Breakpoint *breakpoint;
    for (size_t i = 0;
         !text.size && (breakpoint = session_nth_breakpoint(interpreter->view.session, i)); i++)
        breakpoint_enable(breakpoint, is_enabled);
    bool is_sound = true;
    while (text.size &&
           (is_sound = (breakpoint = command_take_breakpoint(interpreter, &text, error))))
        breakpoint_enable(breakpoint, is_enabled);
    session_arm_breakpoints(interpreter->view.session);
    return is_sound;
}

bool command_enable(Interpreter *interpreter, Span text, Error *error)
{
    return set_enabled(interpreter, text, true, error);
}

bool command_disable(Interpreter *interpreter, Span text, Error *error)
{
    return set_enabled(interpreter, text, false, error);
}

bool command_delete(Interpreter *interpreter, Span text, Error *error)
{
    if (!text.size)
        session_delete_all_breakpoints(interpreter->view.session);
    while (text.size) {
        Breakpoint *breakpoint = command_take_breakpoint(interpreter, &text, error);
        if (!breakpoint)
            return false;
        session_delete_breakpoint(interpreter->view.session, breakpoint);
    }
    return true;
}

static void show_rule(HitRule rule)
{
    if (rule.step > 1)
        print_line("    at every hit that is a multiple of %u", rule.step);
    else if (rule.first == rule.last)
        print_line("    at hit %u", rule.first);
    else if (rule.first > 1)
        print_line("    from hit %u on", rule.first);
    else if (rule.last < UINT32_MAX)
        print_line("    up to hit %u", rule.last);
}

static void show_breakpoint(const Breakpoint *breakpoint)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    line_format(&line, "%-3u ", breakpoint->number);
    if (breakpoint->kind == BREAK_AT_CODE)
        line_format(&line, "%s%s", breakpoint->text, breakpoint->sites.count ? "" : ", pending");
    else
        append_catch(&line, breakpoint);
    line_format(&line, "%s%s, hit %u time%s", breakpoint->is_temporary ? ", temporary" : "",
                breakpoint->is_enabled ? "" : ", disabled", breakpoint->hits,
                breakpoint->hits == 1 ? "" : "s");
    line_print(&line);
    VECTOR_EACH (site, &breakpoint->sites) {
        line_format(&line, "    at ");
        view_append_place(&line, site->place, true);
        line_print(&line);
    }
    if (*breakpoint->condition)
        print_line("    if %s", breakpoint->condition);
    show_rule(breakpoint_rule_in_force(breakpoint));
    if (*breakpoint->message)
        print_line("    log %s", breakpoint->message);
    for (Span rest = span_of(breakpoint->commands); rest.size;) {
        Span command = span_split(&rest, '\n');
        print_line("        %.*s", SPAN_ARGS(command));
    }
}

bool info_breakpoints(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    (void)error;
    const Breakpoint *breakpoint;
    size_t count = 0;
    for (; (breakpoint = session_nth_breakpoint(interpreter->view.session, count)); count++)
        show_breakpoint(breakpoint);
    if (!count)
        print_line("No breakpoints.");
    return true;
}
