#include "cli/slash_flags.h"

#include <string.h>
#include <strings.h>

#include "base/file.h"

enum {
    SIGNIFICANT_LETTERS = 3
};

bool slash_flag_parse(const char *argument, SlashFlag *flag)
{
    size_t name_end = strcspn(argument, "=:");
    if (argument[0] != '-' &&
        (argument[0] != '/' || file_exists(argument) || strcspn(argument + 1, "/.") + 1 < name_end))
        return false;
    *flag = (SlashFlag){argument + 1, argument[name_end] ? argument + name_end + 1 : NULL};
    return true;
}

bool slash_flag_is(const SlashFlag *flag, const char *name)
{
    const char *bar = strchr(name, '|');
    return strncasecmp(flag->name, name, bar ? (size_t)(bar - name) : SIGNIFICANT_LETTERS) == 0;
}
