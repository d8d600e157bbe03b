#include "cli/output/colour.h"

#include "os/program.h"
#include "os/terminal.h"

bool colour_is_wanted(ColourChoice choice, const char *output)
{
    if (choice != COLOUR_AUTO)
        return choice == COLOUR_ALWAYS;
    const char *refusal = program_variable("NO_COLOR");
    return !output && terminal_is_at(STANDARD_OUTPUT) && !(refusal && *refusal);
}
