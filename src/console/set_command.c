/* `set`, for variables and for settings. */
#include "base/shell_words.h"
#include "base/text.h"
#include "console/command.h"

static Settings *settings_of(Interpreter *interpreter)
{
    return session_settings(interpreter->view.session);
}

static bool parse_switch(Span text, bool *is_on, Error *error)
{
    if (!span_is(text, "on") && !span_is(text, "off"))
        return FAIL(error, "expected 'on' or 'off'");
    *is_on = span_is(text, "on");
    return true;
}

static bool set_just_my_code(Interpreter *interpreter, Span text, Error *error)
{
    return parse_switch(text, &settings_of(interpreter)->just_my_code, error);
}

static bool set_step_filtering(Interpreter *interpreter, Span text, Error *error)
{
    return parse_switch(text, &settings_of(interpreter)->step_filtering, error);
}

static bool set_calls_to_show(Interpreter *interpreter, Span text, Error *error)
{
    return parse_switch(text, &settings_of(interpreter)->calls_to_show, error);
}

static bool set_follow_children(Interpreter *interpreter, Span text, Error *error)
{
    return parse_switch(text, &session_launch_options(interpreter->view.session)->follows_children,
                        error);
}

static bool set_exact(Interpreter *interpreter, Span text, Error *error)
{
    return exact_mode_parse(text, &settings_of(interpreter)->exact, error);
}

static bool parse_modules(Interpreter *interpreter, Span text, ModuleList *list, Error *error)
{
    if (!text.size)
        return FAIL(error, "expected 'on', 'off', or the names of modules");
    *list = span_is(text, "off")  ? NULL
            : span_is(text, "on") ? ""
                                  : arena_string(&interpreter->arena, text);
    return true;
}

static bool set_no_precompiled(Interpreter *interpreter, Span text, Error *error)
{
    return parse_modules(interpreter, text, &settings_of(interpreter)->no_precompiled, error);
}

static bool set_no_optimize(Interpreter *interpreter, Span text, Error *error)
{
    return parse_modules(interpreter, text, &settings_of(interpreter)->no_optimize, error);
}

static bool set_downloads(Interpreter *interpreter, Span text, Error *error)
{
    return download_scope_parse(text, &settings_of(interpreter)->downloads, error);
}

static bool set_symbol_path(Interpreter *interpreter, Span text, Error *error)
{
    (void)error;
    settings_of(interpreter)->symbol_path =
        text.size ? arena_string(&interpreter->arena, text) : NULL;
    return true;
}

static bool set_time_limit(Interpreter *interpreter, Span text, Error *error)
{
    uint32_t milliseconds;
    if (!parse_number(text, 10, &milliseconds) || !milliseconds)
        return FAIL(error, "expected a number of milliseconds");
    settings_of(interpreter)->call_milliseconds = milliseconds;
    return true;
}

static bool set_substitute_path(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    size_t split = span_starts_with(text, SPAN("\"")) ? span_find(span_skip(text, 1), '"') + 2 : 0;
    Span from = split ? span_make(text.data + 1, split - 2) : command_take_word(&text);
    Span to = span_trim(span_skip(text, split));
    if (span_take(&to, SPAN("\"")))
        to = span_split(&to, '"');
    if (!from.size || !to.size)
        return FAIL(error, "expected the folder in the PDB, and the folder here");
    session_map_sources(session, from, to);
    return true;
}

static bool set_arguments(Interpreter *interpreter, Span text, Error *error)
{
    const char **arguments = shell_words(&interpreter->arena, text, error);
    if (arguments)
        session_launch_options(interpreter->view.session)->arguments = arguments;
    return arguments;
}

static bool set_folder(Interpreter *interpreter, Span text, Error *error)
{
    (void)error;
    session_launch_options(interpreter->view.session)->folder =
        text.size ? arena_string(&interpreter->arena, text) : NULL;
    return true;
}

void interpreter_change_environment(Interpreter *interpreter, Span change)
{
    VECTOR_REMOVE_IF(each, &interpreter->environment, !*each);
    VECTOR_PUSH(&interpreter->environment, arena_string(&interpreter->arena, change));
    VECTOR_PUSH(&interpreter->environment, NULL);
    session_launch_options(interpreter->view.session)->environment = interpreter->environment.items;
}

static bool set_environment(Interpreter *interpreter, Span text, Error *error)
{
    Span value = text, name = span_trim(span_split(&value, '='));
    if (!name.size || span_find(name, ' ') < name.size)
        return FAIL(error, "expected NAME=VALUE, or a NAME to remove");
    interpreter_change_environment(
        interpreter, name.size == text.size
                         ? name
                         : span_of(arena_format(&interpreter->arena, "%.*s=%.*s", SPAN_ARGS(name),
                                                SPAN_ARGS(span_trim(value)))));
    return true;
}

static bool set_variable(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    if (span_find(text, '=') == text.size)
        return FAIL(error, "expected NAME = VALUE, or a setting; 'help set' lists them");
    Context context = context_of_frame(session, session_selected_frame(session));
    return session_require_stop(session, error) && evaluate_assignment(&context, text, error);
}

const Subcommand set_settings[] = {
    {"variable", "NAME = VALUE", set_variable, IN_WORKER},
    {"args", "[ARGUMENT...]", set_arguments, IN_ILK},
    {"cwd", "[FOLDER]", set_folder, IN_ILK},
    {"environment", "NAME[=VALUE]", set_environment, IN_ILK},
    {"substitute-path", "FROM TO", set_substitute_path, IN_ILK},
    {"just-my-code", "on|off", set_just_my_code, IN_ILK},
    {"calls-to-show", "on|off", set_calls_to_show, IN_ILK},
    {"time-limit", "MILLISECONDS", set_time_limit, IN_ILK},
    {"exact", "auto|all|off", set_exact, IN_ILK},
    {"no-precompiled", "on|off|MODULES", set_no_precompiled, IN_ILK},
    {"no-optimize", "on|off|MODULES", set_no_optimize, IN_ILK},
    {"follow-children", "on|off", set_follow_children, IN_ILK},
    {"step-filtering", "on|off", set_step_filtering, IN_ILK},
    {"downloads", "on|loopback|off", set_downloads, IN_ILK},
    {"symbol-path", "[SERVER;FOLDER...]", set_symbol_path, IN_ILK},
    {0},
};

/* Three letters of a setting's name are enough. A word followed by an assignment operator is a
 * variable, even if it matches a setting. */
const Subcommand *set_take_setting(Span *text)
{
    Span rest = *text, word = command_take_word(&rest);
    bool assigns =
        span_at(rest, 0) == '=' || (span_at(rest, 1) == '=' && strchr("+-*/%&|^", rest.data[0]));
    for (const Subcommand *setting = set_settings; setting->name && !assigns; setting++)
        if (word.size >= 3 && span_starts_with(span_of(setting->name), word)) {
            *text = rest;
            return setting;
        }
    return &set_settings[0];
}

bool command_set(Interpreter *interpreter, Span text, Error *error)
{
    const Subcommand *setting = set_take_setting(&text);
    return setting->execute(interpreter, text, error);
}
