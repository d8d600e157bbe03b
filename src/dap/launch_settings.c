#include "dap/launch_settings.h"

#include "base/path.h"
#include "base/shell_words.h"
#include "base/text.h"
#include "host/launch_profile.h"
#include "host/project.h"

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
           read_module_list(adapter, "noOptimize", &settings->no_optimize, error) &&
           read_module_list(adapter, "decompile", &settings->decompiled, error);
}

static bool read_symbol_path(Adapter *adapter, const json_t *places, Error *error)
{
    CLEANUP(buffer_deinit) Buffer path = {0};
    JSON_EACH (place, places) {
        if (!json_is_string(place))
            return FAIL(error, "each of 'searchPaths' must be a string");
        buffer_format(&path, "%s;", json_string_value(place));
    }
    session_settings(adapter->session)->symbol_path =
        path.size ? arena_string(&adapter->launch_arena, buffer_span(&path)) : NULL;
    return true;
}

static const json_t *setting_at(const json_t *settings, Span path)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    while (path.size)
        settings = json_object_get(settings, arena_string(&arena, span_split(&path, '.')));
    return settings;
}

/* vsdbg turns Source Link off by a pattern of addresses. Here any such rule stops all downloads,
 * which errs on the safe side. */
static bool read_download_settings(Adapter *adapter, Error *error)
{
    Settings *settings = session_settings(adapter->session);
    const char *scope = "on", *pattern;
    const json_t *rule;
    json_t *rules = NULL, *symbols = NULL;
    if (!READ_FIELDS(adapter->launch, error, OPTIONAL("downloads", &scope),
                     OPTIONAL("sourceLinkOptions", &rules), OPTIONAL("symbolOptions", &symbols)))
        return false;
    json_object_foreach (rules, pattern, rule)
        scope = json_is_false(setting_at(rule, SPAN("enabled"))) ? "off" : scope;
    return (download_scope_parse(span_of(scope), &settings->downloads, error) ||
            FAIL_WITHIN(error, "'downloads'")) &&
           read_symbol_path(adapter, setting_at(symbols, SPAN("searchPaths")), error);
}

/* These are vsdbg's names. `callsToShow` is read later, and so overrides the first. */
static bool read_evaluation_options(Adapter *adapter, Error *error)
{
    json_t *options = NULL;
    adapter->shows_raw_values = false;
    if (json_is_false(
            setting_at(adapter->launch, SPAN("expressionEvaluationOptions.allowToString"))))
        notice(session_notices(adapter->session),
               "'allowToString' has no effect in ilk: use 'allowImplicitFuncEval'");
    return READ_FIELDS(adapter->launch, error, OPTIONAL("expressionEvaluationOptions", &options)) &&
           READ_FIELDS(options, error,
                       OPTIONAL("allowImplicitFuncEval",
                                &session_settings(adapter->session)->calls_to_show),
                       OPTIONAL("showRawValues", &adapter->shows_raw_values));
}

/* Settings that change what vsdbg does. */
static void report_unsupported(Adapter *adapter)
{
    static const char *const settings[][2] = {
        {"suppressJITOptimizations", "use 'noOptimize'"},
        {"requireExactSource", "a source that has changed is shown, and marked so"},
        {"processName", "use 'processId'"},
        {"externalConsole", "use 'console'"},
        {"symbolOptions.searchMicrosoftSymbolServer", "put its address in 'searchPaths'"},
        {"symbolOptions.searchNuGetOrgSymbolServer", "put its address in 'searchPaths'"},
        {"symbolOptions.moduleFilter", "symbols are sought for every module"},
        {"symbolOptions.cachePath", "XDG_CACHE_HOME moves the cache"},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const json_t *given = setting_at(adapter->launch, span_of(settings[i][0]));
        if (json_is_true(given) || json_string_length(given) || json_object_size(given))
            notice(session_notices(adapter->session), "'%s' has no effect in ilk: %s",
                   settings[i][0], settings[i][1]);
    }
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
    report_unsupported(adapter);
    return read_evaluation_options(adapter, error) &&
           READ_FIELDS(adapter->launch, error, OPTIONAL("justMyCode", &settings->just_my_code),
                       OPTIONAL("enableStepFiltering", &settings->step_filtering),
                       OPTIONAL("noDebug", &settings->never_stops),
                       OPTIONAL("callsToShow", &settings->calls_to_show),
                       OPTIONAL("timeLimit", &settings->call_milliseconds),
                       OPTIONAL("sourceFileMap", &rules)) &&
           read_code_settings(adapter, error) && read_download_settings(adapter, error) &&
           read_path_map(&settings->path_map, rules, error);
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

static const char *in_launch_folder(Adapter *adapter, const char *path)
{
    const char *folder = session_launch_options(adapter->session)->folder;
    Arena *arena = &adapter->launch_arena;
    return folder ? path_beside(arena, path_in(arena, folder, ""), span_of(path)) : path;
}

static bool read_variables(Arena *arena, json_t *variables, VariableChanges *changes, Error *error)
{
    const char *name;
    const json_t *value;
    json_object_foreach (variables, name, value) {
        if (!json_is_string(value) && !json_is_null(value))
            return FAIL(error, "'%s' in 'env' must be a string or null", name);
        VECTOR_PUSH(changes, json_is_null(value)
                                 ? name
                                 : arena_format(arena, "%s=%s", name, json_string_value(value)));
    }
    return true;
}

/* A profile whose name is null or empty means none. `file` is where the profiles are by default. */
static bool read_profile(Adapter *adapter, const char *file, VariableChanges *changes, Error *error)
{
    LaunchOptions *launch = session_launch_options(adapter->session);
    const char *name = NULL, *const * arguments;
    if (!READ_FIELDS(adapter->launch, error, OPTIONAL("launchSettingsFilePath", &file),
                     OPTIONAL("launchSettingsProfile", &name)))
        return false;
    if (json_is_null(json_object_get(adapter->launch, "launchSettingsProfile")) || (name && !*name))
        return true;
    if (!launch_profile_read(file, name, &adapter->launch_arena, changes, &arguments, error))
        return false;
    launch->arguments = *launch->arguments ? launch->arguments : arguments;
    return true;
}

/* As under vsdbg, `env` overrides the profile, and `envFile` overrides both. */
static bool read_environment(Adapter *adapter, const char *profiles, Error *error)
{
    Arena *arena = &adapter->launch_arena;
    LaunchOptions *launch = session_launch_options(adapter->session);
    CLEANUP(vector_deinit) VariableChanges changes = {0};
    json_t *variables = NULL;
    const char *file = "";
    if (!READ_FIELDS(adapter->launch, error, OPTIONAL("env", &variables),
                     OPTIONAL("envFile", &file)) ||
        !read_profile(adapter, profiles, &changes, error) ||
        !read_variables(arena, variables, &changes, error) ||
        (*file && !environment_file_read(in_launch_folder(adapter, file), arena, &changes, error)))
        return false;
    const char **all = ARENA_NEW(arena, const char *, changes.count + 1);
    launch->environment = all;
    VECTOR_EACH (change, &changes)
        *all++ = *change;
    return true;
}

/* Builds the program if it is a project. Gives where its profiles are; or null on a failure. */
static const char *prepare_program(Adapter *adapter, Error *error)
{
    LaunchOptions *launch = session_launch_options(adapter->session);
    BuiltProject built;
    if (!path_is_project(launch->path))
        return in_launch_folder(adapter, LAUNCH_PROFILES);
    if (!project_build(launch->path, &adapter->launch_arena, session_notices(adapter->session),
                       &built, error))
        return NULL;
    launch->path = built.assembly;
    launch->folder = launch->folder ? launch->folder : built.folder;
    return built.profiles;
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
    if (!read_common(adapter, arguments, error) ||
        !READ_FIELDS(adapter->launch, error, REQUIRED("program", &program),
                     OPTIONAL("cwd", &folder), OPTIONAL("stopAtEntry", &launch->stops_at_entry),
                     OPTIONAL("followChildren", &launch->follows_children),
                     OPTIONAL("console", &console)))
        return false;
    if (*folder && !file_exists(folder))
        return FAIL(error, "there is no folder %s to run in", folder);
    launch->folder = *folder ? folder : NULL;
    const char *in_folder = in_launch_folder(adapter, program);
    launch->path = file_exists(in_folder) ? in_folder : program;
    const char *profiles = prepare_program(adapter, error);
    adapter->launched_program = launch->path;
    launch->may_be_command =
        !path_folder_size(span_of(launch->path)) || file_is_executable(launch->path);
    return profiles &&
           read_arguments(arena, json_object_get(adapter->launch, "args"), launch, error) &&
           read_environment(adapter, profiles, error) && read_console(adapter, console, error);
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
