/* `ilk ngen`, which has commands of its own. */
#include <stdio.h>

#include "cli/commands.h"

static const Subcommand commands[] = {
    {"install", ngen_install_command, "Precompile an assembly in place, and keep the original"},
    {"uninstall", ngen_uninstall_command, "Put the original back"},
    {"display", ngen_display_command, "Show what a precompiled image holds"},
    {0},
};

static int print_help(void)
{
    puts("Usage: ilk ngen COMMAND [OPTIONS]\n"
         "Work with precompiled (ReadyToRun) code.\n");
    commands_print(commands);
    puts("\nOptions:\n"
         "  -h, --help  Show this help; after a command, show that command's");
    return EXIT_DONE;
}

int ngen_command(int argc, char **argv)
{
    if (argc < 2)
        return report_bad_call("ngen", "expected a command");
    if (asks_for_help(argv[1]))
        return print_help();
    const Subcommand *command = commands_find(commands, argv[1]);
    return command ? command->run(argc - 1, argv + 1)
                   : report_bad_call("ngen", "unknown command '%s'", argv[1]);
}
