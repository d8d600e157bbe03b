/* Text as people save it. IL, scripts, lists and source files all become UTF-8 here, and this is
 * where their lines end and what counts as a space in them.
 *
 * Decoding does not pass over UTF-8, which stays where it is. So a reader meets line endings and
 * pasted spaces as they were saved, and asks the functions below about them. */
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
    ENDINGS_ROSLYN, /* Those, and U+0085, U+2028 and U+2029, as in C# and VB. */
    ENDINGS_FSHARP, /* LF and CR LF. */
} LineEndings;

/* The size of the line ending that starts the text, or zero. */
size_t text_ending_size(Span text, LineEndings endings);

/* Removes the first line and its ending, and returns the line. */
Span text_take_line(Span *text, LineEndings endings);

/* The size of the space beyond ASCII that starts the text, or zero. Web pages and word processors
 * supply those: U+00A0 above all. A byte order mark, as between two joined files, is one too. */
size_t text_pasted_space_size(Span text);

/* Without the spaces around it, pasted or not. */
Span text_trim(Span text);

/* Appends a line, with a plain space for each pasted one that is not within quotes. */
void text_add_with_plain_spaces(Buffer *plain, Span line);
