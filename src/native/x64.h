/* x86-64 machine code as text, in Intel's syntax. */
#pragma once

#include "base/buffer.h"

/* Appends the instruction at `offset` in a method's code, which lies at `address`, and returns its
 * size. A branch within the method names its target by offset, as in `jnz <+42>`. A byte that
 * starts no instruction is spelled as data. */
uint32_t x64_spell_instruction(Buffer *text, Span code, uint64_t address, uint32_t offset);
