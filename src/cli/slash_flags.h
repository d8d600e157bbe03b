/* Microsoft's style of flag: `-OUTPUT=x`, `/out:x`. Case does not count, nor do any letters after
 * the third. */
#pragma once

#include <stdbool.h>

typedef struct SlashFlag {
    const char *name;  /* Where the argument's name starts. */
    const char *value; /* After `=` or `:`, or null. */
} SlashFlag;

/* False for a file's name. A slash leads a flag only where no such file exists, and where the name
 * has no further slash, as the path of a file that is missing would. */
bool slash_flag_parse(const char *argument, SlashFlag *flag);

/* Compares three letters, or as many as `name` has before a `|`: "ARM64|" needs all five. */
bool slash_flag_is(const SlashFlag *flag, const char *name);
