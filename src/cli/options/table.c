#include "cli/options/table.h"

#include <string.h>

const char *cli_command_word(const CliCommand *command)
{
    const char *space = strrchr(command->name, ' ');
    return space ? space + 1 : command->name;
}

const char *cli_option_dashes(const CliOption *option)
{
    return option->has_one_dash ? "-" : "--";
}
