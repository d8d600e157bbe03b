#include "cli/options/dispatch.h"

#include "cli/options/parser.h"
#include "cli/output/endings.h"
#include "cli/output/report.h"

static int run_function(const CliCommand *command, const char **arguments)
{
    if (command->handles_signals)
        return command->run(command, arguments);
    end_cleanly_at_signals();
    return end_with_output_flushed(command->run(command, arguments));
}

/* In a command's place an option is not abbreviated, and `help` and `/?` stand for --help. */
static bool names_option(const char *word, const CliOption *option)
{
    Span name = span_of(word);
    return (span_take(&name, SPAN("--")) && span_is(name, option->name)) ||
           (option->letter && word[0] == '-' && word[1] == option->letter && !word[2]) ||
           (option->action == ACTION_HELP &&
            (strcmp(word, "help") == 0 || strcmp(word, "/?") == 0));
}

static const CliCommand *find_command(const CliCommand *group, const char *word)
{
    const CliCommand *const *each = group->commands;
    while (*each && strcmp(cli_command_word(*each), word) != 0)
        each++;
    return *each;
}

int cli_command_run(const CliCommand *command, const char **arguments)
{
    if (!command->commands)
        return run_function(command, arguments);
    const char *word = *arguments;
    if (!word)
        return report_bad_call(command->name, "expected a command");
    OPTIONS_EACH (option, command)
        if (names_option(word, option))
            return end_with_output_flushed(
                option_apply(&(OptionUse){.command = command, .option = option}));
    const CliCommand *found = find_command(command, word);
    return found ? cli_command_run(found, arguments + 1)
                 : report_bad_call(command->name, "unknown command '%s'", word);
}
