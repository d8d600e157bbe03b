/* What a build without the debugger has in place of the commands in debugger/. */
#include "cli/commands/commands.h"

static int refuse(const CliCommand *command, const char **arguments)
{
    (void)command;
    (void)arguments;
    Error error;
    error_format(&error, "ilk has no debugger on " ILK_PLATFORM
                         "; it debugs on Linux, and on Windows for x64");
    return report_bad_input(&error);
}

#define ABSENT(name)                                           \
    {                                                          \
        name, .summary = "Not on this platform", .run = refuse \
    }

const CliCommand debug_command = ABSENT("ilk debug");
const CliCommand trace_command = ABSENT("ilk trace");
const CliCommand dap_command = ABSENT("ilk dap");
const CliCommand worker_command = {"ilk --worker", .run = refuse};
const CliCommand supervisor_command = {"ilk --supervisor", .run = refuse};
