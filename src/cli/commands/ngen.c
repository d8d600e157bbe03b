/* `ilk ngen`, which has commands of its own. */
#include "cli/commands/commands.h"

static const CliCommand *const commands[] = {
    &ngen_install_command,
    &ngen_uninstall_command,
    &ngen_display_command,
    NULL,
};

static const CliOption option_table[] = {
    {GROUP_HELP_OPTION},
    {0},
};

const CliCommand ngen_command = {
    .name = "ilk ngen",
    .summary = "Precompile an assembly, undo that, or show what an image holds",
    .usage = "COMMAND [OPTIONS]",
    .description = "Work with precompiled (ReadyToRun) code.",
    .options = option_table,
    .commands = commands,
};
