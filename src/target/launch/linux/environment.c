#include "target/launch/environment.h"

#include <unistd.h>

#include "host/runtime.h"
#include "os/file.h"
#include "os/real_path.h"

static bool is_named(const char *variable, Span name)
{
    return span_equal(span_make(variable, strcspn(variable, "=")), name);
}

void environment_change(Environment *environment, const char *change)
{
    Span name = span_make(change, strcspn(change, "="));
    VECTOR_REMOVE_IF(variable, environment, !*variable || is_named(*variable, name));
    if (change[name.size])
        VECTOR_PUSH(environment, change);
    VECTOR_PUSH(environment, NULL);
}

void environment_init(Environment *environment, const char *const *changes)
{
    *environment = (Environment){0};
    for (char **variable = environ; *variable; variable++)
        VECTOR_PUSH(environment, *variable);
    VECTOR_PUSH(environment, NULL);
    while (changes && *changes)
        environment_change(environment, *changes++);
}

const char *environment_get(const Environment *environment, const char *name)
{
    VECTOR_EACH (variable, environment)
        if (*variable && strchr(*variable, '=') && is_named(*variable, span_of(name)))
            return *variable + strlen(name) + 1;
    return NULL;
}

void environment_extend(Environment *environment, Arena *arena, const char *addition)
{
    Span name = span_make(addition, strcspn(addition, "="));
    const char *others = environment_get(environment, arena_string(arena, name));
    environment_change(environment,
                       others ? arena_format(arena, "%s;%s", addition, others) : addition);
}

static Span value_of(const Environment *environment, const char *name)
{
    const char *value = environment_get(environment, name);
    return span_of(value ? value : "");
}

bool environment_allows_debugging(const Environment *environment, Error *error)
{
    static const char *const switches[] = {
        "DOTNET_EnableDiagnostics", "DOTNET_EnableDiagnostics_Debugger",
        "COMPlus_EnableDiagnostics", "COMPlus_EnableDiagnostics_Debugger"};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (span_is(value_of(environment, switches[i]), "0"))
            return FAIL(error, "%s=0 in the environment makes the runtime refuse debuggers",
                        switches[i]);
    return true;
}

const char *environment_find(const Environment *environment, Arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return file_is_executable(name) ? path_from_root(arena, name) : NULL;
    const char *found = path_of_program(arena, value_of(environment, "PATH"), name);
    if (!found && strcmp(name, "dotnet") == 0)
        found = runtime_dotnet_for(NULL, environment->items, arena);
    return found;
}
