/* The command line of `ilasm`. */
#pragma once

#include "cli/compat/slash_flags.h"

/* The index of each flag in the table. */
typedef enum IlasmFlag {
#define FLAG(id, name, value, help) ILASM_##id,
#include "cli/compat/ilasm_flags.def"
} IlasmFlag;

extern const SlashTool ilasm_tool;
