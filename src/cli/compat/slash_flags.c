#include "cli/compat/slash_flags.h"

#include <stdio.h>

#include "os/file.h"

enum {
    SIGNIFICANT_LETTERS = 3,
    HELP_COLUMN = 24,
};

/* A slash leads a flag only where no such file exists, and where the name has no further slash or
 * dot, as the path of a missing file would. */
static bool is_flag(const char *argument)
{
    return argument[0] == '-' || (argument[0] == '/' && !file_exists(argument) &&
                                  strcspn(argument + 1, "/.") + 1 >= strcspn(argument, "=:"));
}

bool slash_word_is(const char *given, const char *name)
{
    const char *bar = strchr(name, '|');
    size_t letters = bar ? (size_t)(bar - name) : SIGNIFICANT_LETTERS;
    return span_equal_in_any_case(span_make(given, MINIMUM(strlen(given), letters)),
                                  span_make(name, MINIMUM(strlen(name), letters)));
}

bool slash_call_init(SlashCall *call, const SlashTool *tool, const char **arguments, Error *error)
{
    const SlashFlag *flags = tool->flags;
    *call = (SlashCall){0};
    for (int position = 1; *arguments; arguments++, position++) {
        const char *argument = strcmp(*arguments, "--help") == 0 ? "-?" : *arguments;
        if (!is_flag(argument)) {
            VECTOR_PUSH(&call->files, argument);
            continue;
        }
        size_t flag = 0;
        while (flag < tool->flag_count && !slash_word_is(argument + 1, flags[flag].name))
            flag++;
        if (flag == tool->flag_count)
            return FAIL(error, "unknown flag %s", argument);
        const char *separator = argument + strcspn(argument, "=:");
        if (separator[0] && separator[1])
            VECTOR_PUSH(&call->values[flag], separator + 1);
        else if (flags[flag].value[0] == '=')
            return FAIL(error, "%s needs a value: -%s%s", argument, flags[flag].name,
                        flags[flag].value);
        call->position[flag] = position;
    }
    return true;
}

void slash_call_deinit(SlashCall *call)
{
    for (size_t i = 0; i < MOST_SLASH_FLAGS; i++)
        vector_deinit(&call->values[i]);
    vector_deinit(&call->files);
}

const char *slash_call_value(const SlashCall *call, size_t flag)
{
    return call->values[flag].count ? *VECTOR_LAST(&call->values[flag]) : NULL;
}

Span slash_flag_name(const SlashFlag *flag)
{
    return span_make(flag->name, strcspn(flag->name, "|"));
}

void slash_tool_print_help(const SlashTool *tool)
{
    printf("Usage: %s %s\n%s.\n" SLASH_SYNTAX "\n\n", tool->name, tool->usage, tool->summary);
    for (const SlashFlag *flag = tool->flags; flag < tool->flags + tool->flag_count; flag++) {
        int width = printf("  -%.*s%s", SPAN_ARGS(slash_flag_name(flag)), flag->value);
        bool fits = width < HELP_COLUMN;
        printf("%s%*s%s\n", fits ? "" : "\n", fits ? HELP_COLUMN - width : HELP_COLUMN, "",
               flag->help);
    }
}
