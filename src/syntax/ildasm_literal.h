/* Literals as Microsoft's disassembler spells them, for the tools that match its text. Each reads
 * back bit for bit. */
#pragma once

#include "base/buffer.h"

/* These fail for a float that has no decimal of their length. */
MUST_CHECK bool ildasm_float_operand(Buffer *text, uint64_t bits, unsigned size);
MUST_CHECK bool ildasm_float_constant(Buffer *text, uint64_t bits, unsigned size);

/* UTF-16, as a `bytearray` unless it is all ASCII. A long string goes on in parts, on lines with
 * the indent of the one that `text` ends in. */
void ildasm_string(Buffer *text, Span units);
