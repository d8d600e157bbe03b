#include "cli/compat/ilasm_flags.h"

static const SlashFlag flags[] = {
#define FLAG(id, name, value, help) {name, value, help},
#include "cli/compat/ilasm_flags.def"
};

_Static_assert(COUNT_OF(flags) <= MOST_SLASH_FLAGS, "SlashCall has no room for every flag");

const SlashTool ilasm_tool = {
    .name = "ilasm",
    .page = "ilk-ilasm",
    .summary = "ilk's assembler, with Microsoft's command line",
    .usage = "[FLAGS] TEXT.il...",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
};
