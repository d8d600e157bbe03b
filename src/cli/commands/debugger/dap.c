#include "dap/dap.h"
#include "cli/commands/commands.h"

static int lend_terminal(const OptionUse *use)
{
    Error error;
    return dap_lend_terminal(use->value, &error) ? EXIT_DONE : report_bad_input(&error);
}

static const CliOption option_table[] = {
    {HELP_OPTION},
    /* The adapter has the editor run this in the terminal that the debugged program is to use. */
    {DAP_LEND_TERMINAL_OPTION, .value = "SOCKET", CALLS(lend_terminal)},
    /* netcoredbg's options are accepted, and have no effect. */
    {"interpreter", .value = "NAME"},
    {"engineLogging", .value = "FILE", .is_optional = true},
    {"log", .value = "TYPE", .is_optional = true},
    {0},
};

static int run(const CliCommand *command, const char **arguments)
{
    Operands operands;
    int status = options_parse(command, arguments, NULL, &operands);
    if (status != KEEP_PARSING)
        return status;
    if (operands.count)
        return report_bad_call(command->name, "unexpected argument '%s'", operands.items[0]);
    Error error;
    return dap_serve(&error) ? EXIT_DONE : report_bad_input(&error);
}

const CliCommand dap_command = {
    .name = "ilk dap",
    .summary = "Serve the debugger to an editor, on standard input and output",
    .usage = "",
    .description =
        "Speak the Debug Adapter Protocol on standard input and output. An editor starts this. "
        "'ilk --interpreter=vscode' does the same, and so stands in for netcoredbg.",
    .options = option_table,
    .handles_signals = true,
    .run = run,
};
