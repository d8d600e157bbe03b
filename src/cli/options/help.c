#include "cli/options/help.h"

#include <stdio.h>

enum {
    LINE_WIDTH = 80,
    COMMAND_COLUMN = 14, /* Where the summary of a command starts. */
    OPTION_COLUMN = 24,  /* Where the help of an option starts. */
    GAP = 2,
};

void help_spell_names(Buffer *text, const CliOption *option)
{
    if (option->letter)
        buffer_format(text, "-%c%s", option->letter, option->name ? ", " : "");
    if (option->name)
        buffer_format(text, "%s%s", cli_option_dashes(option), option->name);
}

void help_spell_value(Buffer *text, const CliOption *option)
{
    if (option->value)
        buffer_format(text, option->is_optional ? "[=%s]" : " %s", option->value);
}

/* Continues the last line, which ends at column `indent`, and indents further lines as far. */
static void add_wrapped(Buffer *text, Span words, size_t indent)
{
    for (bool is_first = true; words.size; is_first = false) {
        Span word = span_split(&words, ' ');
        if (!is_first && buffer_last_line(text).size + 1 + word.size > LINE_WIDTH) {
            buffer_char(text, '\n');
            buffer_spaces(text, indent);
        } else if (!is_first) {
            buffer_char(text, ' ');
        }
        buffer_add(text, word);
    }
    buffer_char(text, '\n');
}

static void add_paragraphs(Buffer *text, const char *paragraphs)
{
    for (Span rest = span_of(paragraphs); rest.size;) {
        Span paragraph = span_split(&rest, '\n');
        if (span_at(paragraph, 0) == ' ')
            buffer_format(text, "%.*s\n", SPAN_ARGS(paragraph));
        else
            add_wrapped(text, paragraph, 0);
    }
}

/* Adds a list's second column to the last line, or below it if the first column is too wide. */
static void add_at_column(Buffer *text, size_t column, const char *words)
{
    if (buffer_last_line(text).size + GAP > column)
        buffer_char(text, '\n');
    buffer_spaces(text, column - buffer_last_line(text).size);
    add_wrapped(text, span_of(words), column);
}

static void add_usage(Buffer *text, const CliCommand *command)
{
    const char *label = "Usage:";
    Span rest = span_of(command->usage);
    do {
        Span form = span_split(&rest, '\n');
        buffer_format(text, "%s %s%s%.*s\n", label, command->name, form.size ? " " : "",
                      SPAN_ARGS(form));
        label = "  or: ";
    } while (rest.size);
}

static void add_commands(Buffer *text, const CliCommand *const *commands)
{
    buffer_text(text, "\nCommands:\n");
    for (; *commands; commands++) {
        if (!(*commands)->summary)
            continue;
        buffer_format(text, "  %s", cli_command_word(*commands));
        add_at_column(text, COMMAND_COLUMN, (*commands)->summary);
    }
}

static void add_options(Buffer *text, const CliCommand *command)
{
    buffer_text(text, "\nOptions:\n");
    OPTIONS_EACH (option, command) {
        if (!option->help)
            continue;
        if (option->heading)
            buffer_format(text, "\n%s:\n", option->heading);
        buffer_text(text, "  ");
        help_spell_names(text, option);
        help_spell_value(text, option);
        add_at_column(text, OPTION_COLUMN, option->help);
    }
}

void help_print(const CliCommand *command)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    add_usage(&text, command);
    add_paragraphs(&text, command->description);
    if (command->commands)
        add_commands(&text, command->commands);
    add_options(&text, command);
    if (command->epilogue) {
        buffer_char(&text, '\n');
        add_paragraphs(&text, command->epilogue);
    }
    fputs(buffer_string(&text), stdout);
}
