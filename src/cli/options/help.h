/* The text of `--help`, from a command's table. */
#pragma once

#include "base/buffer.h"
#include "cli/options/table.h"

void help_print(const CliCommand *command);

/* Appends an option as it is typed, without its value: "-o, --output". */
void help_spell_names(Buffer *text, const CliOption *option);

/* Appends what follows the names: " FILE", "[=MODULES]" or nothing. */
void help_spell_value(Buffer *text, const CliOption *option);
