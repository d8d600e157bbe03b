/* Numbers, characters and strings as C# writes them. No control character comes out raw. */
#pragma once

#include "base/buffer.h"
#include "format/metadata/signature.h"

/* `bits` are extended by the sign, if the element has one. */
void scalar_spell(Buffer *text, ElementType element, uint64_t bits);

/* The same, but an integer has all its digits in hexadecimal. */
void scalar_spell_hexadecimal(Buffer *text, ElementType element, uint64_t bits);

/* Little-endian UTF-16, between `quote`s; or for a zero bare, with only controls escaped. */
void characters_spell(Buffer *text, Span units, char quote);
