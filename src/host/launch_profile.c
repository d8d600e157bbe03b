#include "host/launch_profile.h"

#include "base/shell_words.h"
#include "base/text.h"
#include "host/json_file.h"
#include "os/file.h"

static json_t *find_profile(const json_t *settings, const char *wanted)
{
    const char *name;
    json_t *profile;
    json_object_foreach (json_object_get(settings, "profiles"), name, profile)
        if (wanted ? span_equal_in_any_case(span_of(name), span_of(wanted))
                   : strcmp(json_member_text(profile, "commandName"), "Project") == 0)
            return profile;
    return NULL;
}

static bool read_profile(json_t *profile, Arena *arena, VariableChanges *variables,
                         const char *const **arguments, Error *error)
{
    const char *urls = json_member_text(profile, "applicationUrl"), *name;
    const json_t *value;
    if (*urls)
        VECTOR_PUSH(variables, arena_format(arena, "ASPNETCORE_URLS=%s", urls));
    json_object_foreach (json_object_get(profile, "environmentVariables"), name, value) {
        if (!json_is_string(value))
            return FAIL(error, "the variable %s must be a string", name);
        VECTOR_PUSH(variables, arena_format(arena, "%s=%s", name, json_string_value(value)));
    }
    *arguments = shell_words(arena, span_of(json_member_text(profile, "commandLineArgs")), error);
    return *arguments;
}

bool launch_profile_read(const char *path, const char *name, Arena *arena,
                         VariableChanges *variables, const char *const **arguments, Error *error)
{
    *arguments = ARENA_NEW(arena, const char *, 1);
    if (!name && !file_exists(path))
        return true;
    json_t *settings = json_file_read(path, error);
    if (!settings)
        return false;
    json_t *profile = find_profile(settings, name);
    bool is_read = (profile || !name || FAIL(error, "there is no profile named %s", name)) &&
                   read_profile(profile, arena, variables, arguments, error);
    json_decref(settings);
    return is_read || FAIL_WITHIN(error, "%s", path);
}

/* Only between double quotes does `\n` stand for a new line. */
static void add_value(Buffer *change, Span value)
{
    uint8_t quote = span_at(value, 0);
    bool is_quoted =
        (quote == '"' || quote == '\'') && value.size > 1 && value.data[value.size - 1] == quote;
    value = is_quoted ? span_make(value.data + 1, value.size - 2) : value;
    while (value.size) {
        bool is_new_line = is_quoted && quote == '"' && span_starts_with(value, SPAN("\\n"));
        buffer_char(change, is_new_line ? '\n' : value.data[0]);
        value = span_skip(value, 1 + is_new_line);
    }
}

bool environment_file_read(const char *path, Arena *arena, VariableChanges *variables, Error *error)
{
    CLEANUP(vector_deinit) Paths lines = {0};
    if (!file_read_lines(path, arena, &lines, error))
        return false;
    VECTOR_EACH (line, &lines) {
        Span value = span_of(*line);
        if (span_starts_with(value, SPAN("#")))
            continue;
        span_take(&value, SPAN("export "));
        Span name = text_trim(span_split(&value, '='));
        if (!strchr(*line, '=') || !name.size || span_find(name, ' ') < name.size)
            return FAIL(error, "%s: expected NAME=VALUE, not a line that starts with '%.*s'", path,
                        SPAN_ARGS(span_make(name.data, span_find(name, ' '))));
        CLEANUP(buffer_deinit) Buffer change = {0};
        buffer_format(&change, "%.*s=", SPAN_ARGS(name));
        add_value(&change, text_trim(value));
        VECTOR_PUSH(variables, arena_string(arena, buffer_span(&change)));
    }
    return true;
}
