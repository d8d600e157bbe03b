/* Capstone, which spells Arm64 instructions. It is loaded on first use, since its tables would slow
 * the start of every command. One thread at a time may spell. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

MUST_CHECK bool capstone_load(Error *error);

/* Appends the instruction that lies at `address`. False if those bits are none. */
bool capstone_spell(Buffer *text, uint32_t instruction, uint64_t address);
