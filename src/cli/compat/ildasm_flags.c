#include "cli/compat/ildasm_flags.h"

static const SlashFlag flags[] = {
#define FLAG(id, name, value, help) {name, value, help},
#include "cli/compat/ildasm_flags.def"
};

_Static_assert(COUNT_OF(flags) <= MOST_SLASH_FLAGS, "SlashCall has no room for every flag");

const SlashTool ildasm_tool = {
    .name = "ildasm",
    .page = "ilk-ildasm",
    .summary = "ilk's disassembler, with Microsoft's command line and text",
    .usage = "[FLAGS] ASSEMBLY",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
};
