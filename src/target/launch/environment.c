#include "target/launch/environment.h"

#include "host/runtime.h"
#include "os/program.h"
#include "os/real_path.h"

void environment_change(Environment *environment, const char *change)
{
    Span name = span_make(change, strcspn(change, "="));
    VECTOR_REMOVE_IF(variable, environment, !*variable || assignment_value(*variable, name));
    if (change[name.size])
        VECTOR_PUSH(environment, change);
    VECTOR_PUSH(environment, NULL);
}

void environment_init(Environment *environment, const char *const *changes)
{
    *environment = (Environment){0};
    for (const char *const *variable = program_variables(); *variable; variable++)
        VECTOR_PUSH(environment, *variable);
    VECTOR_PUSH(environment, NULL);
    while (changes && *changes)
        environment_change(environment, *changes++);
}

const char *environment_get(const Environment *environment, const char *name)
{
    VECTOR_EACH (variable, environment)
        if (*variable && assignment_value(*variable, span_of(name)))
            return assignment_value(*variable, span_of(name));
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

const char *const debugging_switches[] = {
    "DOTNET_EnableDiagnostics", "DOTNET_EnableDiagnostics_Debugger", "COMPlus_EnableDiagnostics",
    "COMPlus_EnableDiagnostics_Debugger", NULL};

bool environment_allows_debugging(const Environment *environment, Error *error)
{
    for (const char *const *name = debugging_switches; *name; name++)
        if (span_is(value_of(environment, *name), "0"))
            return FAIL(error, "%s=0 in the environment makes the runtime refuse debuggers", *name);
    return true;
}

const char *environment_find(const Environment *environment, Arena *arena, const char *name)
{
    if (path_folder_size(span_of(name)))
        return path_of_program_at(arena, name);
    const char *found = path_of_program(arena, value_of(environment, "PATH"), name);
    if (!found && strcmp(name, "dotnet") == 0)
        found = runtime_dotnet_for(NULL, environment->items, arena);
    return found;
}
