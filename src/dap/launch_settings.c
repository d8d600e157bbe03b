#include "dap/launch_settings.h"

#include "base/path.h"
#include "base/shell_words.h"

static bool read_path_map(PathMap *map, json_t *rules, Error *error)
{
    const char *from;
    const json_t *to;
    map->rules.count = 0;
    json_object_foreach (rules, from, to) {
        if (!json_is_string(to))
            return FAIL(error, "each value in 'sourceFileMap' must be a string");
        path_map_add(map, span_of(from), span_of(json_string_value(to)));
    }
    return true;
}

/* The setting is `true` for all modules, or their names: in an array, or in one string as at the
 * prompt. */
static bool read_module_list(Adapter *adapter, const char *name, ModuleList *list, Error *error)
{
    const json_t *given = json_object_get(adapter->launch, name);
    CLEANUP(buffer_deinit) Buffer names = {0};
    bool is_sound = !given || json_is_null(given) || json_is_boolean(given) ||
                    json_is_string(given) || json_is_array(given);
    if (json_is_string(given))
        buffer_text(&names, json_string_value(given));
    JSON_EACH (each, given)
        if ((is_sound &= json_is_string(each)))
            buffer_format(&names, "%s,", json_string_value(each));
    *list = names.size || json_is_true(given)
                ? arena_string(&adapter->launch_arena, buffer_span(&names))
                : NULL;
    return is_sound ||
           FAIL(error, "'%s' must be true, false or an array of assemblies' names", name);
}

static bool read_code_settings(Adapter *adapter, Error *error)
{
    Settings *settings = session_settings(adapter->session);
    const char *exact = "auto", *disassembly = "il";
    if (!READ_FIELDS(adapter->launch, error, OPTIONAL("exact", &exact),
                     OPTIONAL("disassembly", &disassembly)))
        return false;
    adapter->shows_machine_code = strcmp(disassembly, "machine") == 0;
    if (!adapter->shows_machine_code && strcmp(disassembly, "il") != 0)
        return FAIL(error, "'disassembly' must be il or machine");
    return (exact_mode_parse(span_of(settings->never_stops ? "off" : exact), &settings->exact,
                             error) ||
            FAIL_WITHIN(error, "'exact'")) &&
           read_module_list(adapter, "noPrecompiled", &settings->no_precompiled, error) &&
           read_module_list(adapter, "noOptimize", &settings->no_optimize, error);
}

/* Reads the settings common to `launch` and `attach`. Keeps a copy of the arguments, which the
 * launch options borrow from. */
static bool read_common(Adapter *adapter, const json_t *arguments, Error *error)
{
    Settings *settings = session_settings(adapter->session);
    json_t *rules = NULL;
    *session_launch_options(adapter->session) = (LaunchOptions){0};
    adapter->launched_program = NULL;
    adapter->process_id = 0;
    adapter->is_process_offered = false;
    json_decref(adapter->launch);
    adapter->launch = json_deep_copy(arguments);
    return READ_FIELDS(adapter->launch, error, OPTIONAL("justMyCode", &settings->just_my_code),
                       OPTIONAL("enableStepFiltering", &settings->step_filtering),
                       OPTIONAL("noDebug", &settings->never_stops),
                       OPTIONAL("callsToShow", &settings->calls_to_show),
                       OPTIONAL("timeLimit", &settings->call_milliseconds),
                       OPTIONAL("sourceFileMap", &rules)) &&
           read_code_settings(adapter, error) && read_path_map(&settings->path_map, rules, error);
}

/* A list of strings, or one string to be split. */
static bool read_arguments(Arena *arena, const json_t *given, LaunchOptions *launch, Error *error)
{
    if (json_is_string(given))
        return (launch->arguments = shell_words(arena, span_of(json_string_value(given)), error));
    const char **words = ARENA_NEW(arena, const char *, json_array_size(given) + 1);
    launch->arguments = words;
    bool is_sound = !given || json_is_null(given) || json_is_array(given);
    JSON_EACH (word, given)
        is_sound &= (*words++ = json_string_value(word)) != NULL;
    return is_sound || FAIL(error, "'args' must be a string or an array of strings");
}

static bool read_environment(Arena *arena, json_t *variables, LaunchOptions *launch, Error *error)
{
    const char **changes = ARENA_NEW(arena, const char *, json_object_size(variables) + 1);
    launch->environment = changes;
    const char *name;
    const json_t *value;
    json_object_foreach (variables, name, value) {
        if (!json_is_string(value) && !json_is_null(value))
            return FAIL(error, "'%s' in 'env' must be a string or null", name);
        *changes++ = json_is_null(value)
                         ? name
                         : arena_format(arena, "%s=%s", name, json_string_value(value));
    }
    return true;
}

static bool read_console(Adapter *adapter, const char *console, Error *error)
{
    bool is_internal = strcmp(console, "internalConsole") == 0;
    bool is_integrated = strcmp(console, "integratedTerminal") == 0;
    if (!is_internal && !is_integrated && strcmp(console, "externalTerminal") != 0)
        return FAIL(error,
                    "'console' must be internalConsole, integratedTerminal or externalTerminal");
    if (!is_internal && !adapter->client_has_terminal)
        notice(session_notices(adapter->session),
               "this editor offers no terminal, so the program's output comes here");
    adapter->terminal_kind = is_internal || !adapter->client_has_terminal ? NULL
                             : is_integrated                              ? "integrated"
                                                                          : "external";
    LaunchOptions *launch = session_launch_options(adapter->session);
    launch->captures_output = !adapter->terminal_kind;
    launch->streams = adapter->terminal.streams;
    return true;
}

bool settings_read_launch(Adapter *adapter, const json_t *arguments, Error *error)
{
    LaunchOptions *launch = session_launch_options(adapter->session);
    Arena *arena = &adapter->launch_arena;
    const char *program, *folder = "", *console = "internalConsole";
    json_t *variables = NULL;
    if (!read_common(adapter, arguments, error) ||
        !READ_FIELDS(
            adapter->launch, error, REQUIRED("program", &program), OPTIONAL("cwd", &folder),
            OPTIONAL("env", &variables), OPTIONAL("stopAtEntry", &launch->stops_at_entry),
            OPTIONAL("followChildren", &launch->follows_children), OPTIONAL("console", &console)))
        return false;
    if (*folder && !file_exists(folder))
        return FAIL(error, "there is no folder %s to run in", folder);
    const char *in_folder = path_beside(arena, path_in(arena, folder, ""), span_of(program));
    launch->folder = *folder ? folder : NULL;
    launch->path = *folder && file_exists(in_folder) ? in_folder : program;
    adapter->launched_program = launch->path;
    launch->may_be_command =
        !path_folder_size(span_of(launch->path)) || file_is_executable(launch->path);
    return read_arguments(arena, json_object_get(adapter->launch, "args"), launch, error) &&
           read_environment(arena, variables, launch, error) &&
           read_console(adapter, console, error);
}

/* An editor's picker of processes gives the id as a string. */
bool settings_read_attach(Adapter *adapter, const json_t *arguments, Error *error)
{
    if (!read_common(adapter, arguments, error) ||
        !READ_FIELDS(arguments, error, OPTIONAL(SETTING_OFFERED, &adapter->is_process_offered)))
        return false;
    const char *text = json_string_value(json_object_get(arguments, "processId"));
    return (text && parse_number(span_trim(span_of(text)), 10, &adapter->process_id)) ||
           READ_FIELDS(arguments, error, REQUIRED("processId", &adapter->process_id));
}
