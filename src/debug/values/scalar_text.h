/* Numbers, characters and strings as C# writes them. No control character comes out raw. */
#pragma once

#include "base/buffer.h"
#include "format/metadata/signature.h"

/* `bits` are extended by the sign, if the element has one. */
void scalar_spell(Buffer *text, ElementType element, uint64_t bits);

/* The same, but an integer has all its digits in hexadecimal. */
void scalar_spell_hexadecimal(Buffer *text, ElementType element, uint64_t bits);

/* Appends little-endian UTF-16 between `quote`s. If `quote` is zero, there are no quotes and only
 * control characters are escaped. */
void characters_spell(Buffer *text, Span units, char quote);
