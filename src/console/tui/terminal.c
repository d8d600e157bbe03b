#include "console/tui/terminal.h"

#include <curses.h>
#include <locale.h>
#include <stdlib.h>

enum {
    /* How long an Escape waits to become the start of another key's sequence. */
    ESCAPE_MILLISECONDS = 50
};

static bool open_curses(Terminal *terminal, Error *error)
{
    setlocale(LC_CTYPE, "");
    terminal->curses = newterm(NULL, stdout, stdin);
    const char *name = getenv("TERM");
    return (terminal->curses && tigetstr("cup")) ||
           FAIL(error, "cannot draw on a terminal of the type '%s'; check TERM", name ? name : "");
}

static bool start_restorer(Terminal *terminal, const TerminalModes *modes, Error *error)
{
    static const char *const undoing_capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    CLEANUP(buffer_deinit) Buffer sequence = {0};
    for (size_t i = 0; i < COUNT_OF(undoing_capabilities); i++) {
        const char *part = tigetstr(undoing_capabilities[i]);
        if (part) /* Up to any delay that it asks for. */
            buffer_add(&sequence, span_make(part, strcspn(part, "$")));
    }
    return terminal_restorer_init(&terminal->restorer, buffer_span(&sequence), modes, error);
}

bool terminal_init(Terminal *terminal, Error *error)
{
    *terminal = (Terminal){0};
    resize_watch_init(&terminal->resizes);
    TerminalModes modes = {0};
    terminal_get_modes(STANDARD_OUTPUT, &modes);
    if (!open_curses(terminal, error) || !start_restorer(terminal, &modes, error)) {
        terminal_deinit(terminal);
        return false;
    }
    raw();
    noecho();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_MILLISECONDS);
    return true;
}

void terminal_deinit(Terminal *terminal)
{
    if (terminal->curses) {
        endwin();
        delscreen(terminal->curses);
    }
    terminal_restorer_deinit(&terminal->restorer);
    resize_watch_deinit(&terminal->resizes);
    *terminal = (Terminal){0};
}

/* A terminal rearranges its text as it is resized, even if it ends at the size that it had. */
void terminal_measure(const Terminal *terminal, int *height, int *width)
{
    if (resize_watch_take(&terminal->resizes))
        clearok(curscr, true);
    int new_height, new_width;
    if (terminal_size_at(STANDARD_OUTPUT, &new_height, &new_width) &&
        is_term_resized(new_height, new_width))
        resize_term(new_height, new_width);
    getmaxyx(stdscr, *height, *width);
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

bool terminal_take_key(Key *key)
{
    wint_t code = 0;
    int kind = get_wch(&code);
    *key = kind == KEY_CODE_YES ? key_of_code(code) : code == '\r' ? PRESS_ENTER : code;
    return kind != ERR;
}

bool terminal_has_hung_up(void)
{
    return !terminal_is_at(STANDARD_INPUT);
}
