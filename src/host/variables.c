#include "host/variables.h"

#include "os/program.h"

const char *host_variable(HostVariables variables, const char *name)
{
    const char *value = NULL;
    for (variables = variables == OWN_VARIABLES ? program_variables() : variables;
         *variables && !value; variables++)
        value = assignment_value(*variables, span_of(name));
    return value ? value : "";
}

const char *host_expand(HostVariables variables, Arena *arena, const char *path)
{
    Span rest = span_of(path);
    if (!span_take(&rest, SPAN("%")))
        return path;
    const char *value = host_variable(variables, arena_string(arena, span_split(&rest, '%')));
    return arena_format(arena, "%s%.*s", value, SPAN_ARGS(rest));
}
