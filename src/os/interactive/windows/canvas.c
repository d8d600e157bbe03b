/* The view has a screen buffer of its own. When that is closed, even by ilk's death, the console
 * goes back to the earlier one. */
#include "os/interactive/canvas.h"

#include "base/memory.h"
#include "os/windows/console.h"
#include "os/windows/streams.h"

struct Canvas {
    HANDLE screen;
    TerminalModes input_modes;
    WORD own_attributes;
    CHAR_INFO *cells;
    COORD size, cursor;
    WORD repeats; /* Of `key`, which have yet to be taken. */
    Key key;
};

static Canvas only_canvas;

static bool explain(Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    return FAIL(error, "cannot draw on the console: %s", win32_last_error(&arena));
}

Canvas *canvas_create(Error *error)
{
    Canvas *canvas = &only_canvas;
    CONSOLE_SCREEN_BUFFER_INFO first;
    *canvas = (Canvas){.screen = CreateConsoleScreenBuffer(GENERIC_READ | GENERIC_WRITE,
                                                           FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                                                           CONSOLE_TEXTMODE_BUFFER, NULL)};
    if (!GetConsoleScreenBufferInfo(standard_handle(STANDARD_OUTPUT), &first) ||
        !terminal_get_modes(STANDARD_INPUT, &canvas->input_modes) ||
        !SetConsoleActiveScreenBuffer(canvas->screen)) {
        explain(error);
        handle_close(&canvas->screen);
        return NULL;
    }
    canvas->own_attributes = first.wAttributes & 0xFF;
    SetConsoleMode(standard_handle(STANDARD_INPUT), ENABLE_WINDOW_INPUT);
    return canvas;
}

void canvas_destroy(Canvas *canvas)
{
    SetConsoleActiveScreenBuffer(standard_handle(STANDARD_OUTPUT));
    terminal_set_modes(STANDARD_INPUT, &canvas->input_modes);
    handle_close(&canvas->screen);
    memory_release(&canvas->cells);
}

static SMALL_RECT window_of(const Canvas *canvas)
{
    CONSOLE_SCREEN_BUFFER_INFO screen = {0};
    GetConsoleScreenBufferInfo(canvas->screen, &screen);
    return screen.srWindow;
}

void canvas_measure(Canvas *canvas, int *height, int *width)
{
    SMALL_RECT window = window_of(canvas);
    *height = window.Bottom - window.Top + 1;
    *width = window.Right - window.Left + 1;
    canvas->size = (COORD){(SHORT)*width, (SHORT)*height};
    canvas->cells =
        memory_resize(canvas->cells, (size_t)*height * (size_t)*width, sizeof(CHAR_INFO));
}

/* Keys. A change of size comes as an input event too. */

void canvas_list_sources(const Canvas *canvas, WaitList *sources)
{
    (void)canvas;
    if (terminal_is_at(STANDARD_INPUT))
        wait_list_add(sources, stream_waitable(stream_standard(STANDARD_INPUT)));
}

/* Zero for a key such as Shift, which means nothing alone. */
static Key key_of_event(const KEY_EVENT_RECORD *event)
{
    static const Key keys[] = {
        [VK_BACK] = PRESS_BACKSPACE, [VK_RETURN] = PRESS_ENTER,  [VK_PRIOR] = PRESS_PAGE_UP,
        [VK_NEXT] = PRESS_PAGE_DOWN, [VK_END] = PRESS_END,       [VK_HOME] = PRESS_HOME,
        [VK_LEFT] = PRESS_LEFT,      [VK_UP] = PRESS_UP,         [VK_RIGHT] = PRESS_RIGHT,
        [VK_DOWN] = PRESS_DOWN,      [VK_DELETE] = PRESS_DELETE,
    };
    WORD code = event->wVirtualKeyCode;
    Key character = event->uChar.UnicodeChar;
    if (code == VK_TAB && event->dwControlKeyState & SHIFT_PRESSED)
        return PRESS_BACK_TAB;
    return code < COUNT_OF(keys) && keys[code]                           ? keys[code]
           : IS_HIGH_SURROGATE(character) || IS_LOW_SURROGATE(character) ? PRESS_OTHER
                                                                         : character;
}

bool canvas_take_key(Key *key)
{
    Canvas *canvas = &only_canvas;
    HANDLE input = standard_handle(STANDARD_INPUT);
    INPUT_RECORD record;
    for (DWORD count; !canvas->repeats;) {
        if (!GetNumberOfConsoleInputEvents(input, &count) || !count ||
            !ReadConsoleInputW(input, &record, 1, &count))
            return false;
        const KEY_EVENT_RECORD *event = &record.Event.KeyEvent;
        canvas->key = record.EventType == KEY_EVENT && event->bKeyDown ? key_of_event(event) : 0;
        canvas->repeats = canvas->key ? event->wRepeatCount : 0;
    }
    canvas->repeats--;
    *key = canvas->key;
    return true;
}

/* Drawing. */

/* The escape codes number red, green and blue in the reverse of the console's order. */
static WORD attributes_of(const Canvas *canvas, Look look)
{
    unsigned colour = (look & LOOK_COLOUR) - LOOK_BLACK;
    unsigned ink = look & LOOK_DIM      ? FOREGROUND_INTENSITY
                   : look & LOOK_COLOUR ? (colour & 1) << 2 | (colour & 2) | (colour & 4) >> 2
                                        : canvas->own_attributes & 0xFU;
    unsigned paper = canvas->own_attributes >> 4;
    ink |= look & LOOK_BOLD ? FOREGROUND_INTENSITY : 0;
    return (WORD)((look & LOOK_REVERSE ? ink << 4 | paper : paper << 4 | ink) |
                  (look & LOOK_UNDERLINE ? COMMON_LVB_UNDERSCORE : 0));
}

/* A cell holds one unit of UTF-16. */
int canvas_width_of(uint32_t character)
{
    WORD kind = 0;
    if (character < ' ' || character > UINT16_MAX ||
        !GetStringTypeW(CT_CTYPE3, &(WCHAR){(WCHAR)character}, 1, &kind))
        return -1;
    bool is_hangul = 0xAC00 <= character && character <= 0xD7A3;
    bool is_wide = kind & (C3_FULLWIDTH | C3_IDEOGRAPH | C3_HIRAGANA | C3_KATAKANA) || is_hangul;
    return character > 0xFF && kind & C3_NONSPACING && !(kind & C3_ALPHA) ? 0
           : is_wide && !(kind & C3_HALFWIDTH)                            ? 2
                                                                          : 1;
}

static void set_cell(Canvas *canvas, int column, uint32_t character, WORD attributes)
{
    if (column < canvas->size.X && canvas->cursor.Y < canvas->size.Y)
        canvas->cells[canvas->cursor.Y * canvas->size.X + column] =
            (CHAR_INFO){.Char.UnicodeChar = (WCHAR)character, .Attributes = attributes};
}

void canvas_erase(void)
{
    for (int row = 0; row < only_canvas.size.Y; row++) {
        canvas_move(row, 0);
        canvas_fill(STROKE_BLANK, only_canvas.size.X, 0);
    }
}

void canvas_move(int row, int column)
{
    only_canvas.cursor = (COORD){(SHORT)MAXIMUM(column, 0), (SHORT)MAXIMUM(row, 0)};
}

/* A wide character takes two cells, which are marked as its halves. */
void canvas_put(uint32_t character, Look look)
{
    static const WORD halves[] = {COMMON_LVB_LEADING_BYTE, COMMON_LVB_TRAILING_BYTE};
    Canvas *canvas = &only_canvas;
    int width = canvas_width_of(character);
    for (int i = 0; i < width; i++)
        set_cell(canvas, canvas->cursor.X++, character,
                 attributes_of(canvas, look) | (width > 1 ? halves[i] : 0));
}

void canvas_fill(Stroke stroke, int width, Look look)
{
    static const uint32_t characters[] = {[STROKE_BLANK] = ' ',
                                          [STROKE_HORIZONTAL] = 0x2500,
                                          [STROKE_VERTICAL] = 0x2502,
                                          [STROKE_JOINT] = 0x252C};
    Canvas *canvas = &only_canvas;
    for (int i = 0; i < width; i++)
        set_cell(canvas, canvas->cursor.X + i, characters[stroke], attributes_of(canvas, look));
}

void canvas_show(bool with_cursor)
{
    const Canvas *canvas = &only_canvas;
    SMALL_RECT window = window_of(canvas);
    COORD cursor = {(SHORT)(window.Left + canvas->cursor.X),
                    (SHORT)(window.Top + canvas->cursor.Y)};
    WriteConsoleOutputW(canvas->screen, canvas->cells, canvas->size, (COORD){0, 0}, &window);
    SetConsoleCursorPosition(canvas->screen, cursor);
    SetConsoleCursorInfo(canvas->screen, &(CONSOLE_CURSOR_INFO){.dwSize = 25, with_cursor});
}

/* Every cell is written each time. */
void canvas_distrust_terminal(void)
{
}
