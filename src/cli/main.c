#include "cli/commands/commands.h"
#include "cli/manuals/manuals.h"
#include "cli/options/dispatch.h"
#include "cli/output/endings.h"
#include "os/program.h"

static const CliCommand ilk_command;

static int print_version(const OptionUse *use)
{
    (void)use;
    puts("ilk " ILK_VERSION);
    return EXIT_DONE;
}

static int generate(const CliCommand *command, const char **arguments)
{
    (void)command;
    return manuals_generate(&ilk_command, arguments);
}

/* The build runs this for the man pages and the completion scripts. With no summary, it is hidden.
 */
static const CliCommand generate_command = {"ilk --generate", .run = generate};

static const CliCommand *const commands[] = {
    &dis_command,
    &asm_command,
    &check_command,
    &find_command,
    &diff_command,
    &patch_command,
    &edit_command,
    &debug_command,
    &trace_command,
    &dap_command,
    &ngen_command,
    &inline_command,
    &generate_command,
    &build_patch_command,
    &worker_command,
    &supervisor_command,
    NULL,
};

static const CliOption option_table[] = {
    {GROUP_HELP_OPTION},
    {"version", CALLS(print_version), .help = "Show the version"},
    {0},
};

static const CliCommand ilk_command = {
    .name = "ilk",
    .summary = "An IL toolchain and debugger for .NET",
    .usage = "COMMAND [OPTIONS]",
    .description = "An IL toolchain and debugger for .NET.",
    .epilogue = "Exit status: 0 done, 1 the input is at fault, 2 the call is.",
    .options = option_table,
    .commands = commands,
};

/* An editor that is set up for netcoredbg passes no command, but that debugger's flags. */
static bool is_call_of_netcoredbg(const char **arguments)
{
    for (const char **each = arguments; *each && arguments[0][0] == '-'; each++)
        if (strcmp(*each, "--interpreter=vscode") == 0)
            return true;
    return false;
}

int main(int argc, char **argv)
{
    const char **arguments = program_start(argc, argv);
    end_cleanly_without_memory(ERROR_PREFIX);
    return cli_command_run(is_call_of_netcoredbg(arguments) ? &dap_command : &ilk_command,
                           arguments);
}
