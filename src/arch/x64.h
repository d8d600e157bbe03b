/* x86-64 machine code as text, in Intel's syntax. */
#pragma once

#include "base/buffer.h"

/* Appends the instruction at `offset` in a method's code, which lies at `address`, and returns its
 * size. A branch within the method names its target by offset, as in `jnz <+42>`. A byte that
 * starts no instruction is spelled as data. */
uint32_t x64_spell_instruction(Buffer *text, Span code, uint64_t address, uint32_t offset);

/* Names what an instruction refers to outside its method. */
typedef struct X64Namer {
    /* Appends the name, or nothing. `is_cell` is false for the target of a direct call or jump, and
     * true for an operand in memory, such as the cell that `call [rip+8]` goes through. */
    void (*name)(void *context, Buffer *text, uint64_t address, bool is_cell);
    void *context;
} X64Namer;

/* The same, and then any name as a comment: `call [0x30f48]  ; Program.Add`. */
uint32_t x64_spell_named(Buffer *text, Span code, uint64_t address, uint32_t offset,
                         const X64Namer *namer);

/* Returns the size of the instruction at `offset`, and says whether it is a jump that may lead back
 * to itself or to earlier code. Every loop has such a jump. */
uint32_t x64_measure(Span code, uint32_t offset, bool *may_jump_back);
