#include "os/interactive/canvas.h"

#define NCURSES_WIDECHAR 1

#include <curses.h>
#include <locale.h>
#include <stdlib.h>
#include <wchar.h>

#include "base/memory.h"
#include "os/interactive/linux/resize_watch.h"
#include "os/interactive/linux/terminal_restorer.h"

enum {
    /* How long an Escape waits to become the start of another key's sequence. */
    ESCAPE_MILLISECONDS = 50
};

struct Canvas {
    SCREEN *curses;
    ResizeWatch resizes;
    TerminalRestorer restorer;
};

static bool open_curses(Canvas *canvas, Error *error)
{
    setlocale(LC_CTYPE, "");
    canvas->curses = newterm(NULL, stdout, stdin);
    const char *name = terminal_type();
    return (canvas->curses && tigetstr("cup")) ||
           FAIL(error, "cannot draw on a terminal of the type '%s'; check TERM", name ? name : "");
}

static bool start_restorer(Canvas *canvas, const TerminalModes *modes, Error *error)
{
    static const char *const undoing_capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    CLEANUP(buffer_deinit) Buffer sequence = {0};
    for (size_t i = 0; i < COUNT_OF(undoing_capabilities); i++) {
        const char *part = tigetstr(undoing_capabilities[i]);
        if (part) /* Up to any delay that it asks for. */
            buffer_add(&sequence, span_make(part, strcspn(part, "$")));
    }
    return terminal_restorer_init(&canvas->restorer, buffer_span(&sequence), modes, error);
}

/* Each colour of a Look is the number of its pair. */
static void prepare_colours(void)
{
    if (start_color() == ERR || use_default_colors() == ERR)
        return;
    for (int colour = COLOR_BLACK; colour <= COLOR_WHITE; colour++)
        init_pair((short)(LOOK_BLACK + colour), (short)colour, -1);
}

Canvas *canvas_create(Error *error)
{
    Canvas *canvas = memory_allocate(1, sizeof *canvas);
    resize_watch_init(&canvas->resizes);
    TerminalModes modes = {0};
    terminal_get_modes(STANDARD_OUTPUT, &modes);
    if (!open_curses(canvas, error) || !start_restorer(canvas, &modes, error)) {
        canvas_destroy(canvas);
        return NULL;
    }
    raw();
    noecho();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_MILLISECONDS);
    prepare_colours();
    return canvas;
}

void canvas_destroy(Canvas *canvas)
{
    if (canvas->curses) {
        endwin();
        delscreen(canvas->curses);
    }
    terminal_restorer_deinit(&canvas->restorer);
    resize_watch_deinit(&canvas->resizes);
    free(canvas);
}

/* A terminal rearranges its text as it is resized, even if it ends at the size that it had. */
void canvas_measure(Canvas *canvas, int *height, int *width)
{
    if (resize_watch_take(&canvas->resizes))
        canvas_distrust_terminal();
    int new_height, new_width;
    if (terminal_size_at(STANDARD_OUTPUT, &new_height, &new_width) &&
        is_term_resized(new_height, new_width))
        resize_term(new_height, new_width);
    getmaxyx(stdscr, *height, *width);
}

/* A terminal that has hung up would be ready all the time. */
void canvas_list_sources(const Canvas *canvas, WaitList *sources)
{
    wait_list_add(sources, resize_watch_waitable(&canvas->resizes));
    if (terminal_is_at(STANDARD_INPUT))
        wait_list_add(sources, stream_waitable(stream_standard(STANDARD_INPUT)));
}

static Key key_of_code(wint_t code)
{
    static const Key keys[KEY_MAX] = {
        [KEY_SUSPEND] = CONTROL('Z'),
        [KEY_ENTER] = PRESS_ENTER,
        [KEY_BACKSPACE] = PRESS_BACKSPACE,
        [KEY_BTAB] = PRESS_BACK_TAB,
        [KEY_DC] = PRESS_DELETE,
        [KEY_UP] = PRESS_UP,
        [KEY_DOWN] = PRESS_DOWN,
        [KEY_LEFT] = PRESS_LEFT,
        [KEY_RIGHT] = PRESS_RIGHT,
        [KEY_PPAGE] = PRESS_PAGE_UP,
        [KEY_NPAGE] = PRESS_PAGE_DOWN,
        [KEY_HOME] = PRESS_HOME,
        [KEY_END] = PRESS_END,
    };
    return code < COUNT_OF(keys) && keys[code] ? keys[code] : PRESS_OTHER;
}

bool canvas_take_key(Key *key)
{
    wint_t code = 0;
    int kind = get_wch(&code);
    *key = kind == KEY_CODE_YES ? key_of_code(code) : code == '\r' ? PRESS_ENTER : code;
    return kind != ERR;
}

/* Drawing. Curses sends the terminal only what has changed. */

static attr_t attributes_of(Look look)
{
    return (attr_t)COLOR_PAIR(look & LOOK_COLOUR) | (look & LOOK_BOLD ? A_BOLD : 0) |
           (look & LOOK_DIM ? A_DIM : 0) | (look & LOOK_REVERSE ? A_REVERSE : 0) |
           (look & LOOK_UNDERLINE ? A_UNDERLINE : 0);
}

int canvas_width_of(uint32_t character)
{
    return wcwidth((wchar_t)character);
}

void canvas_erase(void)
{
    erase();
}

void canvas_move(int row, int column)
{
    move(row, column);
}

void canvas_put(uint32_t character, Look look)
{
    attrset(attributes_of(look));
    addnwstr(&(wchar_t){(wchar_t)character}, 1);
    attrset(A_NORMAL);
}

void canvas_fill(Stroke stroke, int width, Look look)
{
    const chtype characters[] = {[STROKE_BLANK] = ' ',
                                 [STROKE_HORIZONTAL] = ACS_HLINE,
                                 [STROKE_VERTICAL] = ACS_VLINE,
                                 [STROKE_JOINT] = ACS_TTEE};
    hline(characters[stroke] | attributes_of(look), width);
}

void canvas_show(bool with_cursor)
{
    curs_set(with_cursor);
    refresh();
}

void canvas_distrust_terminal(void)
{
    clearok(curscr, true);
}
