#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/endings.h"

static const Subcommand commands[] = {
    {"dis", dis_command, "Turn an assembly and its PDB into IL text"},
    {"asm", asm_command, "Turn IL text into an assembly and its PDB"},
    {"check", check_command, "Find invalid IL, and references that do not resolve"},
    {"debug", debug_command, "Run a program under the debugger"},
    {"trace", trace_command, "Print each IL instruction of a method as it runs, with the stack"},
    {"dap", dap_command, "Serve that debugger to an editor, on standard input and output"},
    {"ngen", ngen_command, "Precompile an assembly, undo that, or show what an image holds"},
    {"inline", inline_command, "Weave in the #if IL blocks of an assembly's source files"},
    {0},
};

static int print_help(void)
{
    puts("Usage: ilk COMMAND [OPTIONS]\n"
         "An IL toolchain and debugger for .NET.\n");
    commands_print(commands);
    puts("\nOptions:\n"
         "  -h, --help  Show this help; after a command, show that command's\n"
         "  --version   Show the version\n\n"
         "Exit status: 0 done, 1 the input is at fault, 2 the call is.");
    return EXIT_DONE;
}

/* The debugger has its own answers to signals, and to a stream that fails. */
static int run_command(const Subcommand *command, int argc, char **argv)
{
    if (command->run == debug_command || command->run == trace_command ||
        command->run == dap_command)
        return command->run(argc, argv);
    end_cleanly_at_signals();
    return end_with_output_flushed(command->run(argc, argv));
}

int main(int argc, char **argv)
{
    end_cleanly_without_memory(ERROR_PREFIX);
    if (argc < 2)
        return report_bad_call("", "expected a command");
    const char *name = argv[1];
    if (asks_for_help(name))
        return end_with_output_flushed(print_help());
    if (strcmp(name, "--version") == 0) {
        puts("ilk " ILK_VERSION);
        return end_with_output_flushed(EXIT_DONE);
    }
    const Subcommand *command = commands_find(commands, name);
    if (command)
        return run_command(command, argc - 1, argv + 1);
    /* An editor that is set up for netcoredbg passes this, among that debugger's other flags. */
    for (int i = 1; i < argc && *name == '-'; i++)
        if (strcmp(argv[i], "--interpreter=vscode") == 0)
            return dap_command(argc, argv);
    return report_bad_call("", "unknown command '%s'", name);
}
