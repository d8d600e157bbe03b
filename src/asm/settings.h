/* Settles what the text leaves open and what the options override, between parsing and linking. */
#pragma once

#include "asm/linker.h"
#include "pe/strong_name.h"

/* `key` may be null. */
void settle_program(Linker *linker, const StrongNameKey *key);
