#include "host/runtime_config.h"

#include <stdlib.h>

#include "base/path.h"
#include "host/json_file.h"

typedef struct ConfigReader {
    const char *path;
    const json_t *options;
    HostVariables variables;
    Arena *arena;
    Error *error;
} ConfigReader;

/* The setting that "rollForward" replaced, and which the host still honours. */
static void apply_no_candidate_setting(RollForward *policy, double setting)
{
    policy->range = setting == 1 ? RANGE_MINOR : setting == 2 ? RANGE_MAJOR : RANGE_PATCH;
    policy->takes_latest = false;
}

static bool apply_policy_name(const ConfigReader *reader, const char *source, const char *name,
                              RollForward *policy)
{
    return !*name || roll_forward_parse(span_of(name), policy) ||
           FAIL(reader->error, "%s has '%s', which is no policy for rolling forward", source, name);
}

/* `settings` is the file's "runtimeOptions", or one framework in those. */
static bool apply_settings(const ConfigReader *reader, const json_t *settings, RollForward *policy)
{
    const json_t *patches = json_object_get(settings, "applyPatches");
    const json_t *no_candidate = json_object_get(settings, "rollForwardOnNoCandidateFx");
    if (patches)
        policy->skips_patches = json_is_false(patches);
    if (no_candidate)
        apply_no_candidate_setting(policy, json_number_value(no_candidate));
    return apply_policy_name(reader, reader->path, json_member_text(settings, "rollForward"),
                             policy);
}

static long number_in(HostVariables variables, const char *name, long otherwise)
{
    const char *text = host_variable(variables, name);
    return *text ? strtol(text, NULL, 10) : otherwise;
}

/* Each source of a policy overrides those before it. */
static bool add_framework(const ConfigReader *reader, const json_t *entry, RuntimeConfig *config)
{
    FrameworkReference reference = {
        .name = arena_string(reader->arena, span_of(json_member_text(entry, "name"))),
        .version_text = arena_string(reader->arena, span_of(json_member_text(entry, "version"))),
    };
    reference.version = semantic_version_of(span_of(reference.version_text));
    reference.prefers_release =
        !reference.version.prerelease.size &&
        number_in(reader->variables, "DOTNET_ROLL_FORWARD_TO_PRERELEASE", 0) != 1;
    RollForward *policy = &reference.policy;
    apply_no_candidate_setting(
        policy, (double)number_in(reader->variables, "DOTNET_ROLL_FORWARD_ON_NO_CANDIDATE_FX", 1));
    bool is_valid =
        apply_settings(reader, reader->options, policy) && apply_settings(reader, entry, policy);
    if (!config->frameworks.count || strcmp(reference.name, BASE_FRAMEWORK) == 0) {
        config->version = reference.version.number;
        config->says_latest_major = policy->range == RANGE_MAJOR && policy->takes_latest;
    }
    const char *variable = "DOTNET_ROLL_FORWARD";
    is_valid = is_valid && apply_policy_name(reader, variable,
                                             host_variable(reader->variables, variable), policy);
    VECTOR_PUSH(&config->frameworks, reference);
    if (!*reference.name || !version_major(reference.version.number))
        return FAIL(reader->error, "%s has a framework without a name or a version", reader->path);
    return is_valid;
}

static bool read_frameworks(const ConfigReader *reader, RuntimeConfig *config)
{
    const json_t *included =
        json_array_get(json_object_get(reader->options, "includedFrameworks"), 0);
    if (included) {
        config->is_self_contained = true;
        config->version = version_of(span_of(json_member_text(included, "version")));
        return true;
    }
    const json_t *single = json_object_get(reader->options, "framework");
    const json_t *list = json_object_get(reader->options, "frameworks");
    bool is_valid = !single || add_framework(reader, single, config);
    for (size_t i = 0; i < json_array_size(list) && config->frameworks.count < MOST_FRAMEWORKS; i++)
        is_valid &= add_framework(reader, json_array_get(list, i), config);
    return is_valid;
}

bool runtime_config_init(RuntimeConfig *config, const char *program, HostVariables variables,
                         Arena *arena, Error *error)
{
    *config = (RuntimeConfig){0};
    const char *path = path_with_extension(arena, program, RUNTIME_CONFIG);
    json_auto_t *root = json_file_read(path, error);
    ConfigReader reader = {path, json_object_get(root, "runtimeOptions"), variables, arena, error};
    return root && read_frameworks(&reader, config) &&
           (version_major(config->version) ||
            FAIL(error, "%s names no framework with its version", path));
}

RuntimeConfig runtime_config_or_empty(const char *program, Arena *arena)
{
    RuntimeConfig config;
    Error ignored;
    (void)!runtime_config_init(&config, program, OWN_VARIABLES, arena, &ignored);
    return config;
}

void runtime_config_deinit(RuntimeConfig *config)
{
    vector_deinit(&config->frameworks);
}
