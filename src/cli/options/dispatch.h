/* Finding the command that a command line names, and running it. */
#pragma once

#include "cli/options/table.h"

/* Runs `command`, or the one below it that the first arguments name. Returns the exit status. */
int cli_command_run(const CliCommand *command, const char **arguments);
