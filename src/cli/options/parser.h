/* Reading a command line by the tables of cli/options/table.h. The syntax is GNU's:
 *
 *     --output FILE   --output=FILE   --out FILE (any start of the name that is unambiguous)
 *     -o FILE         -oFILE          -ho FILE (several letters after one dash)
 *
 * Options and operands may be mixed. All that follows `--` is an operand, and so is `-`. */
#pragma once

#include "base/macros.h"
#include "cli/options/table.h"

/* The arguments that are not options. */
typedef struct Operands {
    const char **items; /* A null follows the last. */
    size_t count;
    bool follow_dashes; /* The options were ended by `--`. */
} Operands;

/* Carries out each option on `settings`, and moves the operands to the start of `arguments`.
 * Returns KEEP_PARSING, or an exit status once it has printed help or reported a mistake. */
MUST_CHECK int options_parse(const CliCommand *command, const char **arguments, void *settings,
                             Operands *operands);

/* Carries out one option, with the same result. */
MUST_CHECK int option_apply(const OptionUse *use);

/* For a handler: finds the value among the option's choices, in any case, or reports a mistake. */
MUST_CHECK bool option_find_choice(const OptionUse *use, size_t *index);
