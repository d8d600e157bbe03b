/* Microsoft's style of command line: `-OUTPUT=x`, `/out:x`. Case does not count in a flag, nor do
 * any letters after the third. */
#pragma once

#include "base/error.h"
#include "base/vector.h"

typedef struct SlashFlag {
    const char *name;  /* With a `|` at its end, all of it must be given. */
    const char *value; /* "" for none, "=WHAT" if it is required, "[=WHAT]" if not. */
    const char *help;
} SlashFlag;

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
MUST_CHECK bool slash_call_init(SlashCall *call, const SlashFlag *flags, size_t count,
                                char **arguments, Error *error);
void slash_call_deinit(SlashCall *call);

/* The last value of a flag, or null. */
const char *slash_call_value(const SlashCall *call, size_t flag);

/* Compares as a flag's name is compared. */
bool slash_word_is(const char *given, const char *name);

void slash_flags_print(const SlashFlag *flags, size_t count);
