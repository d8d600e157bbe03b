/* Microsoft's style of command line: `-OUTPUT=x`, `/out:x`. Case does not count in a flag, nor do
 * any letters after the third. */
#pragma once

#include "base/error.h"
#include "base/span.h"
#include "base/vector.h"

typedef struct SlashFlag {
    const char *name;  /* With a `|` at its end, all of it must be given. */
    const char *value; /* "" for none, "=WHAT" if it is required, "[=WHAT]" if not. */
    const char *help;
} SlashFlag;

typedef struct SlashTool {
    const char *name;
    const char *page; /* Its man page, whose name must not clash with that of Microsoft's tool. */
    const char *summary, *usage;
    const SlashFlag *flags;
    size_t flag_count;
} SlashTool;

#define SLASH_SYNTAX \
    "A flag starts with - or /, three letters of it are enough, and its value follows = or :."

typedef VECTOR(const char *) Strings;

enum {
    MOST_SLASH_FLAGS = 48
};

/* By the index of the flag. */
typedef struct SlashCall {
    int position[MOST_SLASH_FLAGS]; /* Of its last use, from 1; zero if it is not given. */
    Strings values[MOST_SLASH_FLAGS];
    Strings files;
} SlashCall;

/* `arguments` end in a null. `--help` counts as `-?`. */
MUST_CHECK bool slash_call_init(SlashCall *call, const SlashTool *tool, const char **arguments,
                                Error *error);
void slash_call_deinit(SlashCall *call);

/* The last value of a flag, or null. */
const char *slash_call_value(const SlashCall *call, size_t flag);

/* Compares as a flag's name is compared. */
bool slash_word_is(const char *given, const char *name);

/* Without the `|` at its end. */
Span slash_flag_name(const SlashFlag *flag);

void slash_tool_print_help(const SlashTool *tool);
