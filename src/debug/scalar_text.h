/* Numbers, characters and strings as C# writes them. No control character comes out raw. */
#pragma once

#include "base/buffer.h"
#include "metadata/signature.h"

/* `bits` are extended with zeros. */
void scalar_spell(Buffer *text, ElementType element, uint64_t bits);

/* From the three fields of a System.Decimal. */
void decimal_spell(Buffer *text, uint32_t flags, uint32_t high, uint64_t low);

/* Little-endian UTF-16, between `quote`s. */
void characters_spell(Buffer *text, Span units, char quote);
