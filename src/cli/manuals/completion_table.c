/* The tables of options as a shell function, in the syntax that bash and zsh have in common. */
#include "cli/manuals/manuals.h"

static const char *const completion_names[] = {
    [COMPLETE_NOTHING] = "<nothing>",
    [COMPLETE_FILE] = "<file>",
    [COMPLETE_FOLDER] = "<folder>",
};

/* Adds an element of the form 'KEY:TEXT' to an array. */
static void add_entry(Buffer *text, const char *dashes, const char *name, const char *meaning)
{
    buffer_format(text, "            '%s%s:", dashes, name);
    for (; *meaning; meaning++)
        buffer_add(text, *meaning == '\'' ? SPAN("'\\''") : span_make(meaning, 1));
    buffer_text(text, "'\n");
}

static void add_commands(Buffer *text, const CliCommand *command)
{
    buffer_text(text, "        subcommands=(\n");
    for (const CliCommand *const *each = command->commands; each && *each; each++)
        if ((*each)->summary)
            add_entry(text, "", cli_command_word(*each), (*each)->summary);
    buffer_text(text, "        )\n");
}

/* An option that has both a name and a letter is offered by its name. */
static void add_options(Buffer *text, const CliCommand *command)
{
    buffer_text(text, "        flags=(\n");
    OPTIONS_EACH (option, command) {
        if (option->help && option->name)
            add_entry(text, cli_option_dashes(option), option->name, option->help);
        else if (option->help)
            add_entry(text, "-", (const char[]){option->letter, '\0'}, option->help);
    }
    buffer_text(text, "        )\n");
}

/* Each key is what stands before a value: `-o`, `--output` or `--output=`. */
static void add_values_of(Buffer *text, const CliOption *option)
{
    const char *offer = option->choices ? option->choices : completion_names[option->completes];
    if (option->letter && !option->is_optional)
        add_entry(text, "-", (const char[]){option->letter, '\0'}, offer);
    if (!option->name)
        return;
    if (!option->is_optional)
        add_entry(text, cli_option_dashes(option), option->name, offer);
    CLEANUP(buffer_deinit) Buffer with_equals = {0};
    buffer_format(&with_equals, "%s=", option->name);
    add_entry(text, cli_option_dashes(option), buffer_string(&with_equals), offer);
}

static void add_case(Buffer *text, const CliCommand *command)
{
    buffer_format(text, "    '%s')\n        operands='%s'\n", command->name,
                  completion_names[command->operands]);
    add_commands(text, command);
    add_options(text, command);
    buffer_text(text, "        values=(\n");
    OPTIONS_EACH (option, command)
        if (option->help && option->value)
            add_values_of(text, option);
    buffer_text(text, "        )\n        ;;\n");
    for (const CliCommand *const *each = command->commands; each && *each; each++)
        if ((*each)->summary)
            add_case(text, *each);
}

void completion_table_write(Buffer *text, const CliCommand *root)
{
    buffer_text(text, "_ilk_table() {\n    case $1 in\n");
    add_case(text, root);
    buffer_text(text, "    *) return 1 ;;\n    esac\n}\n");
}
