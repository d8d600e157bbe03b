/* A line of text as the terminal's columns will hold it. */
#pragma once

#include <curses.h>

#include "base/span.h"
#include "base/vector.h"

typedef struct Glyph {
    wchar_t character;
    int width; /* In columns: 1, 2, or 0 for a mark that joins the glyph before it. */
    attr_t look;
} Glyph;

typedef VECTOR(Glyph) Glyphs;

/* Call it once curses has the terminal. */
void glyphs_prepare_colours(void);

/* Appends a line that line_add has made. What the terminal cannot show becomes a question mark. */
void glyphs_add(Glyphs *glyphs, Span line);

int glyphs_width(const Glyphs *glyphs);

/* Draws at the cursor those that lie wholly within `width` columns from the column `first`. Returns
 * how many columns it has filled. */
int glyphs_draw(const Glyphs *glyphs, int first, int width, attr_t look);

/* Pads them, so that no wide one straddles the end of a row of this width; nor, for prose, a word.
 */
void glyphs_fold(Glyphs *glyphs, int width, bool is_prose);
