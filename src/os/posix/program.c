#include "os/program.h"

extern char **environ;

const char **program_start(int count, char **words)
{
    return (const char **)words + (count > 0);
}

const char *const *program_variables(void)
{
    return (const char *const *)environ;
}
