/* Prints names, strings, numbers and bytes as ILAsm text that assembles to the same bits. For any
 * value, the text is one line of UTF-8 that cannot close a comment or a quoted string early. */
#pragma once

#include "base/buffer.h"
#include "format/metadata/signature.h"
#include "syntax/conventions.h"

/* A name that may hold dots, quoted if it has to be. */
void spell_name(Buffer *text, Span name);

/* The name of a parameter or a local, where a dot needs quotes too. */
void spell_simple_name(Buffer *text, Span name);

/* Control characters, line separators, and marks that reorder or hide the text around them. */
bool character_is_invisible(uint32_t character);

/* Any bytes, between `quote`s. */
void spell_quoted(Buffer *text, Span bytes, char quote);

/* Any bytes, for a comment that runs to the end of its line. */
void spell_comment(Buffer *text, Span bytes);

/* As spell_comment, but escapes tabs too. For a name within other text. */
void spell_printable(Buffer *text, Span bytes);

/* UTF-16, as a quoted string or else as a `bytearray`. */
void spell_string(Buffer *text, Span units);

/* Pairs of digits with a space after each. */
void spell_hex_bytes(Buffer *text, Span bytes);

/* As spell_hex_bytes, in parentheses. */
void spell_bytes(Buffer *text, Span bytes);

/* The value of a float of `size` bytes. */
double float_from_bits(uint64_t bits, unsigned size);

/* The shortest decimal for a float of `size` bytes. Fails for infinities and NaNs. */
MUST_CHECK bool spell_float(Buffer *text, uint64_t bits, unsigned size);

/* As after the `=` of a field: `int32(0x00000005)`. Fails if the value does not fit its type. */
MUST_CHECK bool spell_constant(Buffer *text, ElementType type, Span value,
                               const LiteralStyle *style);
