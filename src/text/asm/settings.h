/* Applies defaults and command-line overrides to the program, between parsing and linking. */
#pragma once

#include "format/pe/strong_name.h"
#include "text/asm/link/linker.h"

/* `key` may be null. */
void settle_program(Linker *linker, const StrongNameKey *key);
