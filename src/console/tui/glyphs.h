/* A line of text as the terminal's columns will hold it. */
#pragma once

#include "base/span.h"
#include "base/vector.h"
#include "os/interactive/canvas.h"

typedef struct Glyph {
    uint32_t character;
    int width; /* In columns: 1, 2, or 0 for a mark that joins the glyph before it. */
    Look look;
} Glyph;

typedef VECTOR(Glyph) Glyphs;

/* Appends a line that line_add has made. What the terminal cannot show becomes a question mark. */
void glyphs_add(Glyphs *glyphs, Span line);

int glyphs_width(const Glyphs *glyphs);

/* Draws, at the cursor, the glyphs that lie wholly within `width` columns from the column `first`.
 * Returns how many columns were filled. */
int glyphs_draw(const Glyphs *glyphs, int first, int width, Look look);

/* Inserts padding so that no wide glyph, and with `is_prose` no word, straddles the end of a row of
 * this width. */
void glyphs_fold(Glyphs *glyphs, int width, bool is_prose);
