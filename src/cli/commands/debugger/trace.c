#include "console/trace.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "debug/breakpoints/location.h"

static int take_method(const OptionUse *use)
{
    TraceOptions *options = use->settings;
    if (options->method)
        return report_bad_call(use->command->name, "--method can be given only once");
    options->method = use->value;
    return KEEP_PARSING;
}

static int take_limit(const OptionUse *use)
{
    TraceOptions *options = use->settings;
    if (!parse_number(span_of(use->value), 10, &options->limit) || !options->limit)
        return report_bad_call(use->command->name, "--limit takes a count from 1 on, not '%s'",
                               use->value);
    return KEEP_PARSING;
}

static const CliOption option_table[] = {
    {"method", .value = "NAME", CALLS(take_method),
     .help = "The method, as for a breakpoint: Mix, Program.Mix or 'Mix(int, int)'"},
    {"callees", STORES_FLAG(TraceOptions, with_callees),
     .help = "Trace the methods of your code that it calls too"},
    {"output", 'o', .value = "FILE", .completes = COMPLETE_FILE, STORES_TEXT(TraceOptions, output),
     .help = "Write the trace to FILE; - is standard output"},
    {"json", STORES_FLAG(TraceOptions, as_json), .help = "Write one JSON object a line"},
    {"limit", .value = "COUNT", CALLS(take_limit),
     .help = "Stop tracing after so many instructions, and let the program run on"},
    {HELP_OPTION},
    {0},
};

static int run(const CliCommand *command, const char **arguments)
{
    TraceOptions options = {0};
    Operands operands;
    int status = options_parse(command, arguments, &options, &operands);
    if (status != KEEP_PARSING)
        return status;
    if (!options.method)
        return report_bad_call(command->name, "expected --method NAME, before the program");
    if (!operands.count)
        return report_bad_call(command->name, "expected a program to run");
    options.launch = (LaunchOptions){operands.items[0], operands.items + 1,
                                     .may_be_command = operands.follow_dashes};
    Error error;
    return trace_run(&options, &status, &error) ? status : report_bad_input(&error);
}

const CliCommand trace_command = {
    .name = "ilk trace",
    .summary = "Print each IL instruction of a method as it runs, with the stack",
    .usage = "[OPTIONS] --method NAME PROGRAM [ARGUMENT...]",
    .description = "Run a .NET program, and print each IL instruction of a method as it runs, with "
                   "the evaluation stack before it. The trace goes to standard error. The exit "
                   "status is the program's.",
    .options = option_table,
    .operands = COMPLETE_FILE,
    .options_end_at_operand = true,
    .handles_signals = true,
    .run = run,
};
