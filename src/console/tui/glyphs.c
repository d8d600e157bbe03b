#include "console/tui/glyphs.h"

#include "base/unicode.h"

enum {
    TAB_WIDTH = 4,

    /* The numbers in ESC [ NUMBER m. */
    CODE_DIM = 2,
    CODE_FIRST_COLOUR = 30,
};

static Look look_of_code(Span digits)
{
    int code = 0;
    for (size_t i = 0; i < digits.size; i++)
        code = 10 * code + hex_digit_value(span_at(digits, i));
    if (code >= CODE_FIRST_COLOUR)
        return (Look)(LOOK_BLACK + code - CODE_FIRST_COLOUR);
    return code == CODE_DIM ? LOOK_DIM : 0;
}

/* Tabs count from the start of the run, which for source is where its line's number ends. */
static void add_run(Glyphs *glyphs, Span text, Look look)
{
    for (int column = 0; text.size;) {
        uint32_t character = 0;
        size_t size = utf8_decode(text, &character);
        int width = size ? canvas_width_of(character) : -1;
        bool is_tab = character == '\t';
        Glyph glyph =
            width < 0 ? (Glyph){is_tab ? ' ' : '?', 1, look} : (Glyph){character, width, look};
        do {
            VECTOR_PUSH(glyphs, glyph);
            column += glyph.width;
        } while (is_tab && column % TAB_WIDTH);
        text = span_skip(text, MAXIMUM(size, 1));
    }
}

void glyphs_add(Glyphs *glyphs, Span line)
{
    for (Look look = 0; line.size;) {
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
int glyphs_draw(const Glyphs *glyphs, int first, int width, Look look)
{
    int column = -first, filled = 0;
    VECTOR_EACH (glyph, glyphs) {
        bool is_cut = column < !glyph->width;
        column += glyph->width;
        if (column > width)
            break;
        if (column <= 0)
            continue;
        canvas_put(is_cut ? ' ' : glyph->character,
                   look & LOOK_REVERSE ? look : look | glyph->look);
        filled = column;
    }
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
            VECTOR_PUSH(&folded, (Glyph){' ', 1, 0});
        VECTOR_PUSH(&folded, glyph);
        column += glyph.width;
    }
    vector_deinit(glyphs);
    *glyphs = folded;
}
