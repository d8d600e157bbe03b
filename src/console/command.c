#include "console/command.h"

#include <ctype.h>

typedef struct Command {
    const char *name, *short_name, *arguments;
    bool repeats;
    const char *summary;
    bool (*execute)(Interpreter *interpreter, Span text, Error *error);
} Command;

static const Command commands[] = {
#define COMMAND(name, ...) {#name, __VA_ARGS__, command_##name},
#include "console/commands.def"
};

static Span trim(Span text)
{
    while (text.size && isspace(text.data[0]))
        text = span_skip(text, 1);
    while (text.size && isspace(text.data[text.size - 1]))
        text.size--;
    return text;
}

Span command_take_word(Span *text)
{
    Span word = {text->data, 0};
    while (word.size < text->size && !isspace(word.data[word.size]))
        word.size++;
    *text = trim(span_skip(*text, word.size));
    return word;
}

bool command_parse_number(Span text, uint32_t *number, Error *error)
{
    return !text.size || parse_number(text, 10, number) ||
           FAIL(error, "expected a number, not '%.*s'", SPAN_ARGS(text));
}

static const Command *find_command(Span word, Error *error)
{
    const Command *found = NULL;
    size_t count = 0;
    for (const Command *command = commands; command < commands + COUNT_OF(commands); command++) {
        if (span_is(word, command->short_name))
            return command;
        if (span_starts_with(span_of(command->name), word)) {
            found = command;
            count++;
        }
    }
    if (count == 1)
        return found;
    error_format(error, "%s command '%.*s'; try 'help'", count ? "ambiguous" : "unknown",
                 SPAN_ARGS(word));
    return NULL;
}

bool command_execute(Interpreter *interpreter, Span line, Error *error)
{
    line = trim(line);
    interpreter->repeat = NULL;
    interpreter->extra_steps = 0;
    if (!line.size || line.data[0] == '#')
        return true;
    const Command *command = find_command(command_take_word(&line), error);
    if (!command)
        return false;
    if (line.size && !*command->arguments)
        return FAIL(error, "%s takes no arguments", command->name);
    interpreter->repeat = command->repeats ? command->name : NULL;
    return command->execute(interpreter, line, error);
}

static void print_summary(const Command *command)
{
    int width = 30 - (int)strlen(command->name);
    print_line("%s %-*s%-7s%s", command->name, width, command->arguments, command->short_name,
               command->summary);
}

bool command_help(Interpreter *interpreter, Span text, Error *error)
{
    (void)interpreter;
    if (text.size) {
        const Command *command = find_command(text, error);
        if (command)
            print_summary(command);
        return command != NULL;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        print_summary(&commands[i]);
    return true;
}

bool command_quit(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    (void)error;
    interpreter->wants_quit = true;
    return true;
}
