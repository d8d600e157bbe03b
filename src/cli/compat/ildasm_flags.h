/* The command line of `ildasm`. */
#pragma once

#include "cli/compat/slash_flags.h"

/* The index of each flag in the table. */
typedef enum IldasmFlag {
#define FLAG(id, name, value, help) ILDASM_##id,
#include "cli/compat/ildasm_flags.def"
} IldasmFlag;

extern const SlashTool ildasm_tool;
