/* The option --color. */
#pragma once

#include "cli/options/table.h"

/* In the order of the option's choices. */
typedef enum ColourChoice {
    COLOUR_ALWAYS,
    COLOUR_NEVER,
    COLOUR_AUTO,
} ColourChoice;

/* `handler` calls option_find_choice. */
#define COLOUR_OPTION(handler)                                                                    \
    .name = "color", .value = "WHEN", .choices = "always never auto", CALLS(handler),             \
    .help = "Colour the text: always, never, or auto, which is on a terminal unless NO_COLOR is " \
            "set"

/* `output` is the file that the text goes to, or null for standard output. */
bool colour_is_wanted(ColourChoice choice, const char *output);
