#include "debug/code_kind/switches.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/path.h"
#include "debug/modules/loading.h"
#include "debug/session/session_private.h"
#include "host/runtime_config.h"
#include "target/lifetime.h"

#define EXCLUSIONS "ReadyToRunExcludeList"

static const struct {
    const char *variable, *property;
    bool is_on_by_default;
} switches[] = {
    [SWITCH_PRECOMPILED] = {"ReadyToRun", NULL, true},
    [SWITCH_TIERS] = {"TieredCompilation", "System.Runtime.TieredCompilation", true},
    [SWITCH_QUICK_JIT] = {"TC_QuickJit", "System.Runtime.TieredCompilation.QuickJit", true},
    [SWITCH_QUICK_LOOPS] = {"TC_QuickJitForLoops",
                            "System.Runtime.TieredCompilation.QuickJitForLoops", true},
    [SWITCH_MIN_OPTS] = {"JITMinOpts", NULL, false},
};

/* Gives the value, or null. The runtime looks under the older prefix only if the newer is absent.
 */
static const char *read_variable(Session *session, const char *name, Switch *found)
{
    static const char *const prefixes[] = {"DOTNET_", "COMPlus_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        const char *full_name = arena_format(&session->arena, "%s%s", prefixes[i], name);
        const char *value =
            target_environment_variable(session->target, &session->arena, full_name);
        if (value && *value) {
            found->setting = arena_format(&session->arena, "%s=%s", full_name, value);
            found->place = "the environment";
            return value;
        }
    }
    return NULL;
}

static const char *config_path(Session *session)
{
    return path_with_extension(&session->arena, session->program->module.path, RUNTIME_CONFIG);
}

/* Gives a reference to the value of a property in runtimeconfig.json; or null. */
static json_t *find_property(Session *session, const char *name)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    Error ignored;
    json_auto_t *config =
        session->program && session_read_app_file(session, config_path(session), &file)
            ? json_read_lenient(file.bytes, &ignored)
            : NULL;
    return json_incref(json_object_get(
        json_object_get(json_object_get(config, "runtimeOptions"), "configProperties"), name));
}

/* The host passes each property as text, and the runtime treats all but "true" as false. */
static void read_property(Session *session, const char *name, Switch *found)
{
    json_auto_t *value = find_property(session, name);
    if (value) {
        bool is_on = json_is_true(value) ||
                     (json_is_string(value) && strcmp(json_string_value(value), "true") == 0);
        *found =
            (Switch){is_on, arena_format(&session->arena, "%s=%s", name, is_on ? "true" : "false"),
                     arena_string(&session->arena, path_name(span_of(config_path(session))))};
    }
}

/* The runtime reads these variables as hexadecimal, and ignores one that does not parse. */
Switch switch_read(Session *session, SwitchName name)
{
    Switch found = {0};
    const char *value = read_variable(session, switches[name].variable, &found);
    char *end = NULL;
    found.is_on = value && strtoul(value, &end, 16);
    if (end == value)
        found = (Switch){.is_on = switches[name].is_on_by_default};
    if (!found.setting && switches[name].property)
        read_property(session, switches[name].property, &found);
    return found;
}

/* The names in the exclusion list are separated by semicolons and spaces. */
Switch switch_of_exclusion(Session *session, const DebugModule *module)
{
    Switch found = {0};
    for (const char *names = read_variable(session, EXCLUSIONS, &found);
         names && *(names += strspn(names, "; ")); names += strcspn(names, "; "))
        found.is_on |= span_equal_in_any_case(span_make(names, strcspn(names, "; ")),
                                              debug_module_assembly(module));
    return found;
}

/* The first variable is that of .NET 8 and 9. */
uint64_t switch_of_stack_size(Session *session)
{
    static const char *const variables[] = {"DefaultStackSize", "Thread_DefaultStackSize"};
    json_auto_t *property = find_property(session, "System.Threading.DefaultStackSize");
    uint64_t size = json_is_string(property) ? strtoull(json_string_value(property), NULL, 0)
                                             : (uint64_t)json_integer_value(property);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = read_variable(session, variables[i], &(Switch){0});
        uint64_t set = value ? strtoull(value, NULL, 16) : 0;
        size = MAXIMUM(size, set);
    }
    return size;
}

const char *switch_for_no_precompiled(Arena *arena, ModuleList modules)
{
    if (!modules || !*modules)
        return modules ? arena_format(arena, "DOTNET_%s=0", switches[SWITCH_PRECOMPILED].variable)
                       : NULL;
    CLEANUP(buffer_deinit) Buffer names = {0};
    for (Span rest = span_of(modules); rest.size;) {
        Span name = module_list_take(&rest);
        buffer_format(&names, "%s%.*s", names.size ? ";" : "", SPAN_ARGS(name));
    }
    return arena_format(arena, "DOTNET_" EXCLUSIONS "=%s", buffer_string(&names));
}

void switches_list_idle(Session *session, const DebugModule *module, Words *settings)
{
    static const char *const variables[] = {"ReadyToRun_ExcludeList", "ZapDisable"};
    Switch found;
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (read_variable(session, variables[i], &found))
            VECTOR_PUSH(settings, span_of(found.setting));
    const char *ini = path_with_extension(&session->arena, module->module.path, ".ini");
    if (*module->module.path && file_exists(ini))
        VECTOR_PUSH(settings, path_name(span_of(ini)));
}
