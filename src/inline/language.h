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

/* Whether two words are the same one. VB ignores case. */
bool language_equates(Language language, Span a, Span b);

/* Whether a word is among some that are separated by spaces. */
bool language_finds(Language language, Span word, const char *choices);

/* The size of the name or number that starts `text`; zero if none does. */
size_t language_name_size(Language language, Span text);

/* The same for a comment. One that runs to the end of its line leaves the line's ending. */
size_t language_comment_size(Language language, Span text);

/* The same for a string or a character, with any code that is interpolated in it. */
size_t language_literal_size(Language language, Span text);

/* The same for one space within a line. */
size_t language_space_size(Language language, Span text);

/* The same for the end of a line. */
size_t language_line_ending_size(Language language, Span text);

/* The size of what precedes that. */
size_t language_line_size(Language language, Span text);
