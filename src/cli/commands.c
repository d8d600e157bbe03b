#include "cli/commands.h"

#include <stdio.h>
#include <string.h>

const Subcommand *commands_find(const Subcommand *commands, const char *name)
{
    for (const Subcommand *each = commands; each->name; each++)
        if (strcmp(each->name, name) == 0)
            return each;
    return NULL;
}

void commands_print(const Subcommand *commands)
{
    puts("Commands:");
    for (const Subcommand *each = commands; each->name; each++)
        printf("  %-10s  %s\n", each->name, each->summary);
}

bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}
