/* The languages whose source files can hold blocks of IL. */
#pragma once

#include "base/span.h"

typedef enum Language {
    LANGUAGE_NONE,
    LANGUAGE_CSHARP,
    LANGUAGE_BASIC,
    LANGUAGE_FSHARP,
} Language;

/* By the file's extension. */
Language language_of_path(Span path);

/* Whether two words are equal. VB ignores case. */
bool language_equates(Language language, Span a, Span b);

/* Whether the word equals one of the space-separated `choices`. */
bool language_finds(Language language, Span word, const char *choices);

/* The size of the name or number that starts `text`; zero if none does. */
size_t language_name_size(Language language, Span text);

/* The size of a leading comment, or zero. A line comment excludes its line ending. */
size_t language_comment_size(Language language, Span text);

/* The size of a leading string or character literal, with any interpolated code; or zero. */
size_t language_literal_size(Language language, Span text);

/* The size of a leading space character, or zero. */
size_t language_space_size(Language language, Span text);

/* The size of a leading line ending, or zero. */
size_t language_line_ending_size(Language language, Span text);

/* The size of the first line, without its ending. */
size_t language_line_size(Language language, Span text);
