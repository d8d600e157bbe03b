/* Decoding of text files. IL, scripts, lists and source files are converted to UTF-8 here, and line
 * endings and white space are defined here.
 *
 * UTF-8 input is neither copied nor normalised. A reader therefore sees line endings and non-ASCII
 * spaces as they were saved, and uses the functions below to recognise them. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Gives a file's text in UTF-8, without its byte order mark. It borrows from `bytes`, or from
 * `storage` if it had to be converted. Text without a mark is taken as it is. Malformed UTF-16 or
 * UTF-32 becomes U+FFFD, as in a compiler. */
Span text_decode(Span bytes, Buffer *storage);

bool text_has_byte_order_mark(Span bytes);

/* As text_decode, but malformed UTF-16 or UTF-32 is refused. */
MUST_CHECK bool text_decode_strictly(Span bytes, Buffer *storage, Span *text, Error *error);

/* Fails if a decoded text has a zero byte near its start. */
MUST_CHECK bool text_check_not_binary(Span text, Error *error);

typedef enum LineEndings {
    ENDINGS_USUAL,  /* LF, CR LF and CR. */
    ENDINGS_ROSLYN, /* The usual endings, and U+0085, U+2028 and U+2029, as in C# and VB. */
    ENDINGS_FSHARP, /* LF and CR LF. */
} LineEndings;

/* The size of the line ending that starts the text, or zero. */
size_t text_ending_size(Span text, LineEndings endings);

/* Removes the first line and its ending, and returns the line. */
Span text_take_line(Span *text, LineEndings endings);

/* The size of the non-ASCII space that starts the text, or zero. Such spaces, above all U+00A0,
 * come with text pasted from web pages. A byte order mark, as between two joined files, counts
 * too. */
size_t text_pasted_space_size(Span text);

/* Trims white space, ASCII or not, from both ends. */
Span text_trim(Span text);

/* Appends a line, replacing each non-ASCII space outside quotes with an ASCII space. */
void text_add_with_plain_spaces(Buffer *plain, Span line);

/* Digits in base 10 or 16, and nothing else. */
MUST_CHECK bool parse_number(Span text, unsigned base, uint32_t *number);
