#include "host/variables.h"

#include <stdlib.h>

const char *host_variable(HostVariables variables, const char *name)
{
    if (variables == OWN_VARIABLES) {
        const char *value = getenv(name);
        return value ? value : "";
    }
    size_t size = strlen(name);
    for (; *variables; variables++)
        if (strncmp(*variables, name, size) == 0 && (*variables)[size] == '=')
            return *variables + size + 1;
    return "";
}
