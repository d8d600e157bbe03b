#include "console/tui/glyphs.h"

#include <wchar.h>

#include "base/unicode.h"

enum {
    TAB_WIDTH = 4,

    /* The numbers in ESC [ NUMBER m. The eight colours are in curses's order. */
    CODE_DIM = 2,
    CODE_FIRST_COLOUR = 30,
};

/* Pair 0 is the terminal's own. */
static short pair_of_colour(int colour)
{
    return (short)(colour + 1);
}

void glyphs_prepare_colours(void)
{
    if (start_color() == ERR || use_default_colors() == ERR)
        return;
    for (int colour = COLOR_BLACK; colour <= COLOR_WHITE; colour++)
        init_pair(pair_of_colour(colour), (short)colour, -1);
}

static attr_t look_of_code(Span digits)
{
    int code = 0;
    for (size_t i = 0; i < digits.size; i++)
        code = 10 * code + hex_digit_value(span_at(digits, i));
    if (code >= CODE_FIRST_COLOUR)
        return (attr_t)COLOR_PAIR(pair_of_colour(code - CODE_FIRST_COLOUR));
    return code == CODE_DIM ? A_DIM : A_NORMAL;
}

/* Tabs count from the start of the run, which for source is where its line's number ends. */
static void add_run(Glyphs *glyphs, Span text, attr_t look)
{
    for (int column = 0; text.size;) {
        uint32_t character = 0;
        size_t size = utf8_decode(text, &character);
        int width = size ? wcwidth((wchar_t)character) : -1;
        bool is_tab = character == '\t';
        Glyph glyph = width < 0 ? (Glyph){is_tab ? ' ' : '?', 1, look}
                                : (Glyph){(wchar_t)character, width, look};
        do {
            VECTOR_PUSH(glyphs, glyph);
            column += glyph.width;
        } while (is_tab && column % TAB_WIDTH);
        text = span_skip(text, MAXIMUM(size, 1));
    }
}

void glyphs_add(Glyphs *glyphs, Span line)
{
    for (attr_t look = A_NORMAL; line.size;) {
        add_run(glyphs, span_split(&line, '\x1B'), look);
        if (span_take(&line, SPAN("[")))
            look = look_of_code(span_split(&line, 'm'));
    }
}

int glyphs_width(const Glyphs *glyphs)
{
    int width = 0;
    VECTOR_EACH (glyph, glyphs)
        width += glyph->width;
    return width;
}

/* Reversed text ignores the glyphs' colours, which would become patches of background. */
int glyphs_draw(const Glyphs *glyphs, int first, int width, attr_t look)
{
    int column = -first, filled = 0;
    VECTOR_EACH (glyph, glyphs) {
        bool is_cut = column < !glyph->width;
        column += glyph->width;
        if (column > width)
            break;
        if (column <= 0)
            continue;
        attrset(look & A_REVERSE ? look : look | glyph->look);
        addnwstr(is_cut ? L" " : &glyph->character, 1);
        filled = column;
    }
    attrset(A_NORMAL);
    return filled;
}

/* Zero unless a word starts at this glyph, and follows another. */
static int word_width(const Glyphs *glyphs, size_t index)
{
    int width = 0;
    if (index && glyphs->items[index - 1].character == ' ')
        for (; index < glyphs->count && glyphs->items[index].character != ' '; index++)
            width += glyphs->items[index].width;
    return width;
}

void glyphs_fold(Glyphs *glyphs, int width, bool is_prose)
{
    Glyphs folded = {0};
    int column = 0;
    for (size_t i = 0; i < glyphs->count; i++) {
        Glyph glyph = glyphs->items[i];
        int word = is_prose ? word_width(glyphs, i) : 0, needed = MAXIMUM(word, glyph.width);
        for (; column % width && column % width + needed > width; column++)
            VECTOR_PUSH(&folded, (Glyph){' ', 1, A_NORMAL});
        VECTOR_PUSH(&folded, glyph);
        column += glyph.width;
    }
    vector_deinit(glyphs);
    *glyphs = folded;
}
