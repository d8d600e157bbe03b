#include "os/program.h"

#include "base/system_traits.h"

const char *assignment_value(const char *variable, Span name)
{
    Span own = span_make(variable, strcspn(variable, "="));
    bool is_named =
        this_system.ignores_case ? span_equal_in_any_case(own, name) : span_equal(own, name);
    return is_named && variable[own.size] ? variable + own.size + 1 : NULL;
}

const char *program_variable(const char *name)
{
    const char *value = NULL;
    for (const char *const *each = program_variables(); *each && !value; each++)
        value = assignment_value(*each, span_of(name));
    return value;
}
