#include "cli/options/parser.h"

#include "analysis/references/references.h"
#include "cli/options/help.h"
#include "cli/output/report.h"

typedef struct OptionParser {
    const CliCommand *command;
    void *settings;
    const char *argument; /* The argument being read. */
    const char **rest;    /* The arguments after that. */
} OptionParser;

/* The field's own type is one of several VECTORs of strings, so it is reached as bytes. */
static void append_to_list(void *field, const char *value)
{
    Paths list;
    memcpy(&list, field, sizeof list);
    VECTOR_PUSH(&list, value);
    memcpy(field, &list, sizeof list);
}

static int store(OptionAction action, void *field, const char *value)
{
    const char *text = value ? value : "";
    Error error;
    if (action == ACTION_STORE_FLAG)
        *(bool *)field = true;
    else if (action == ACTION_STORE_TEXT)
        *(const char **)field = text;
    else if (action == ACTION_STORE_LIST)
        append_to_list(field, text);
    else if (!references_add(*(References **)field, text, &error))
        return report_bad_input(&error);
    return KEEP_PARSING;
}

int option_apply(const OptionUse *use)
{
    const CliOption *option = use->option;
    switch (option->action) {
    case ACTION_NONE:
        return KEEP_PARSING;
    case ACTION_HELP:
        help_print(use->command);
        return EXIT_DONE;
    case ACTION_CALL:
        return option->handler(use);
    default:
        return store(option->action, (char *)use->settings + option->offset, use->value);
    }
}

bool option_find_choice(const OptionUse *use, size_t *index)
{
    CLEANUP(buffer_deinit) Buffer list = {0};
    *index = 0;
    for (Span rest = span_of(use->option->choices); rest.size; ++*index) {
        Span choice = span_split(&rest, ' ');
        if (span_equal_in_any_case(choice, span_of(use->value)))
            return true;
        buffer_text(&list, !*index ? "" : rest.size ? ", " : " or ");
        buffer_add(&list, choice);
    }
    report_bad_call(use->command->name, "--%s takes %s, not '%s'", use->option->name,
                    buffer_string(&list), use->value);
    return false;
}

static const CliOption *find_letter(const CliCommand *command, char letter)
{
    OPTIONS_EACH (option, command)
        if (option->letter == letter)
            return option;
    return NULL;
}

/* The option that has this name, or else the only one whose name starts so; or null. */
static const CliOption *find_name(const CliCommand *command, Span name)
{
    const CliOption *found = NULL;
    size_t matches = 0;
    OPTIONS_EACH (option, command) {
        if (!option->name || !name.size || !span_starts_with(span_of(option->name), name))
            continue;
        if (span_is(name, option->name))
            return option;
        found = option;
        matches++;
    }
    return matches == 1 ? found : NULL;
}

/* `attached` is the value in the option's own argument, or null. */
static int take_option(OptionParser *parser, const CliOption *option, const char *attached)
{
    OptionUse use = {parser->command, option, attached, parser->settings};
    if (option->value && !option->is_optional && !attached) {
        if (!*parser->rest)
            return report_bad_call(parser->command->name, "%s needs a value", parser->argument);
        use.value = *parser->rest++;
    }
    return option_apply(&use);
}

/* The first letter that takes a value takes the rest of the argument, if there is any. */
static int take_letters(OptionParser *parser)
{
    int status = KEEP_PARSING;
    for (const char *letter = parser->argument + 1; *letter && status == KEEP_PARSING; letter++) {
        const CliOption *option = find_letter(parser->command, *letter);
        if (!option)
            return report_bad_call(parser->command->name, "unknown option -%c", *letter);
        if (option->value)
            return take_option(parser, option, letter[1] ? letter + 1 : NULL);
        status = take_option(parser, option, NULL);
    }
    return status;
}

/* Where one dash may lead a name, `-p` is a letter, `-pid` a name, and `-p12` a letter again,
 * because no name starts so. */
static int take_argument(OptionParser *parser)
{
    const char *argument = parser->argument;
    bool has_two_dashes = argument[1] == '-';
    bool starts_with_letter = !has_two_dashes && find_letter(parser->command, argument[1]);
    if ((!has_two_dashes && !parser->command->allows_one_dash) ||
        (starts_with_letter && !argument[2]))
        return take_letters(parser);

    const char *name = argument + 1 + has_two_dashes, *equals = strchr(name, '=');
    const CliOption *option = find_name(parser->command, span_make(name, strcspn(name, "=")));
    if (option && (option->value || !equals))
        return take_option(parser, option, equals ? equals + 1 : NULL);
    if (!option && starts_with_letter)
        return take_letters(parser);
    return report_bad_call(parser->command->name, "unknown option %s", argument);
}

int options_parse(const CliCommand *command, const char **arguments, void *settings,
                  Operands *operands)
{
    OptionParser parser = {command, settings, .rest = arguments};
    *operands = (Operands){.items = arguments};
    bool takes_options = true;
    int status = KEEP_PARSING;
    while (status == KEEP_PARSING && *parser.rest) {
        const char *argument = parser.argument = *parser.rest++;
        if (!takes_options || argument[0] != '-' || !argument[1]) {
            operands->items[operands->count++] = argument;
            takes_options &= !command->options_end_at_operand;
        } else if (strcmp(argument, "--") == 0) {
            operands->follow_dashes = true;
            takes_options = false;
        } else {
            status = take_argument(&parser);
        }
    }
    operands->items[operands->count] = NULL;
    return status;
}
