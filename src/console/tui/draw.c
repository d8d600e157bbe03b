/* Draws a display on the canvas. */
#include "console/output.h"
#include "console/tui/display.h"
#include "console/tui/glyphs.h"

enum {
    HINT_GAP = 2
};

/* At the cursor. Returns how many columns it has filled. */
static int draw_text(Span line, int first, int width, Look look)
{
    CLEANUP(vector_deinit) Glyphs glyphs = {0};
    glyphs_add(&glyphs, line);
    return glyphs_draw(&glyphs, first, width, look);
}

static void draw_frame(Area area, Pane pane, const char *subject, bool has_focus)
{
    static const char *const names[] = {
#define PANE(id, band, weight, name) name,
#include "console/tui/panes.def"
    };
    for (int y = 0; area.left && y < area.height; y++) {
        canvas_move(area.top + y, area.left - 1);
        canvas_fill(y ? STROKE_VERTICAL : STROKE_JOINT, 1, 0);
    }
    canvas_move(area.top, area.left);
    canvas_fill(STROKE_HORIZONTAL, area.width, 0);
    CLEANUP(buffer_deinit) Buffer title = {0};
    line_format(&title, " %s%s%s ", names[pane], subject ? ": " : "", subject ? subject : "");
    canvas_move(area.top, area.left + 1);
    draw_text(buffer_span(&title), 0, area.width - 1, has_focus ? LOOK_REVERSE : LOOK_BOLD);
}

static void draw_row(const Row *row, Area area, int first_column, bool has_cursor)
{
    static const Look looks[] = {[EMPHASIS_NEARBY] = LOOK_BOLD, [EMPHASIS_CURRENT] = LOOK_REVERSE};
    bool is_current = row->emphasis == EMPHASIS_CURRENT;
    Look look = looks[row->emphasis] | (has_cursor && !is_current ? LOOK_UNDERLINE : 0);
    CLEANUP(buffer_deinit) Buffer gutter = {0};
    line_add(&gutter, STYLE_ERROR, span_of(row->breakpoint ? "*" : " "));
    line_format(&gutter, is_current ? "=>" : has_cursor ? " >" : "  ");
    canvas_move(area.top, area.left);
    int filled = draw_text(buffer_span(&gutter), 0, area.width, look);
    filled += draw_text(row->text, first_column, area.width - filled, look);
    if (is_current)
        canvas_fill(STROKE_BLANK, area.width - filled, look);
}

/* Draws from the row `skipped` on, as far as the area reaches. */
static void draw_folded(const Glyphs *glyphs, Area area, int skipped)
{
    int width = glyphs_width(glyphs);
    for (int y = MAXIMUM(-skipped, 0); y < area.height && (y + skipped) * area.width < width; y++) {
        canvas_move(area.top + y, area.left);
        glyphs_draw(glyphs, (y + skipped) * area.width, area.width, 0);
    }
}

static void draw_page(const Page *page, Area area, Viewport viewport, bool has_focus)
{
    for (int y = 0; y < area.height && viewport.top + y < (int)page->rows.count; y++)
        draw_row(&page->rows.items[viewport.top + y],
                 (Area){area.top + y, area.left, 1, area.width}, viewport.left,
                 has_focus && viewport.top + y == viewport.cursor);
    CLEANUP(vector_deinit) Glyphs remark = {0};
    if (!page->rows.count)
        glyphs_add(&remark, page->remark);
    glyphs_fold(&remark, area.width, true);
    draw_folded(&remark, area, 0);
}

/* Gives the number of rows that a line of the transcript takes, or zero if there is none. */
static int fold_line(const Transcript *transcript, size_t age, int width, Glyphs *glyphs)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    if (!transcript_line(transcript, age, &line))
        return 0;
    glyphs->count = 0;
    glyphs_add(glyphs, buffer_span(&line));
    glyphs_fold(glyphs, width, false);
    return MAXIMUM(glyphs_width(glyphs) - 1, 0) / width + 1;
}

/* Works upwards from the last line. Returns how far it could be scrolled, which is `back` at most.
 */
static int draw_transcript(const Transcript *transcript, Area area, int back)
{
    CLEANUP(vector_deinit) Glyphs glyphs = {0};
    int total = 0, rows = 0;
    for (size_t age = 0;
         total < back + area.height && (rows = fold_line(transcript, age, area.width, &glyphs));
         age++)
        total += rows;
    back = MINIMUM(back, MAXIMUM(total - area.height, 0));
    int y = area.height + back;
    for (size_t age = 0; y > 0 && (rows = fold_line(transcript, age, area.width, &glyphs)); age++) {
        y -= rows;
        draw_folded(&glyphs, area, -y);
    }
    return back;
}

static void draw_pane(Display *display, Pane pane)
{
    Area area = display->layout.panes[pane];
    if (area.height <= 0 || area.width <= 0)
        return;
    const Page *page = &display->scene->pages[pane];
    Viewport *viewport = &display->viewports[pane];
    bool has_focus = display->mode == MODE_KEYS && pane == display_focus(display);
    draw_frame(area, pane, page->subject, has_focus);
    area = area_below_title(area);
    if (pane == PANE_OUTPUT)
        viewport->top = draw_transcript(&display->transcript, area, viewport->top);
    else
        draw_page(page, area, *viewport, has_focus);
}

/* Draws it at the start of `room`, or on the next row, and takes that from the room. */
static void draw_hint(Area *room, const char *key, const char *meaning)
{
    int width = (int)(strlen(key) + 1 + strlen(meaning));
    if (room->left + width > room->width)
        *room = (Area){room->top + 1, 0, MAXIMUM(room->height - 1, 0), room->width};
    if (!room->height)
        return;
    CLEANUP(buffer_deinit) Buffer line = {0};
    line_add(&line, STYLE_VARIABLE, span_of(key));
    line_format(&line, " %s", meaning);
    canvas_move(room->top, room->left);
    room->left += draw_text(buffer_span(&line), 0, room->width, 0) + HINT_GAP;
}

static void draw_help(const Display *display)
{
    Area room = display->layout.help;
    if (display->mode == MODE_INPUT) {
        draw_hint(&room, "Enter", "give the program this line");
        draw_hint(&room, "Ctrl-D", "end its input");
        draw_hint(&room, "Esc", "cancel");
    } else if (display->is_running) {
        draw_hint(&room, "Running.", "Ctrl-C pauses.");
        if (display->mode == MODE_KEYS)
            draw_hint(&room, "e", "enter input");
    } else if (display->mode == MODE_KEYS) {
        draw_hint(&room, ":", "command");
#define KEY(character, command) draw_hint(&room, (const char[]){character, 0}, command);
#include "console/tui/keys.def"
        draw_hint(&room, "b", "break");
        draw_hint(&room, "Tab", "pane");
        draw_hint(&room, "z", "zoom");
        draw_hint(&room, "h", "hide");
        draw_hint(&room, "a", "all");
        draw_hint(&room, "e", "enter input");
    } else {
        draw_hint(&room, "Esc", "single keys");
        draw_hint(&room, "Tab", "complete");
        draw_hint(&room, "PgUp", "scroll");
    }
}

/* A long line scrolls sideways. This leaves the terminal's cursor at the editor's. */
static void draw_prompt(const Editor *editor, Area area, Mode mode)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    CLEANUP(vector_deinit) Glyphs before_cursor = {0};
    line_add(&line, mode == MODE_KEYS ? STYLE_MARGIN : STYLE_PLAIN,
             span_of(mode == MODE_INPUT ? INPUT_PROMPT : PROMPT));
    line_add(&line, STYLE_PLAIN, editor_before_cursor(editor));
    glyphs_add(&before_cursor, buffer_span(&line));
    line_add(&line, STYLE_PLAIN, span_skip(buffer_span(&editor->text), editor->cursor));
    int cursor = glyphs_width(&before_cursor), first = MAXIMUM(cursor + 1 - area.width, 0);
    canvas_move(area.top, 0);
    draw_text(buffer_span(&line), first, area.width, 0);
    canvas_move(area.top, cursor - first);
}

void display_draw(Display *display)
{
    canvas_erase();
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        draw_pane(display, pane);
    draw_help(display);
    draw_prompt(&display->editor, display->layout.prompt, display->mode);
    canvas_show(display->mode != MODE_KEYS);
}
