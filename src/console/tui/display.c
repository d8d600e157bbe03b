#include "console/tui/display.h"

#include "console/output.h"

enum {
    SIDEWAYS_COLUMNS = 8,
    INPUT_KEY = 'e',
    FAR = 1 << 24, /* Beyond the end of any page. */
};

static int clamp(int value, int least, int most)
{
    return MAXIMUM(least, MINIMUM(value, most));
}

void display_init(Display *display)
{
    *display = (Display){.scene = scene_create()};
    editor_init(&display->editor);
}

void display_deinit(Display *display)
{
    scene_destroy(display->scene);
    transcript_deinit(&display->transcript);
    editor_deinit(&display->editor);
}

void display_set_scene(Display *display, Scene *scene)
{
    scene_destroy(display->scene);
    display->scene = scene;
    for (Pane pane = 0; pane < PANE_COUNT && !display->keeps_cursors; pane++)
        display->viewports[pane].cursor = (int)scene->pages[pane].home;
    display->keeps_cursors = false;
}

Pane display_focus(const Display *display)
{
    const Page *pages = display->scene->pages;
    bool lacks_source = !pages[PANE_SOURCE].rows.count && pages[PANE_IL].rows.count;
    return display->choices.focus == PANE_SOURCE && lacks_source ? PANE_IL : display->choices.focus;
}

/* Keeps a third of the view on each side of the cursor. A cursor outside the view is centred. */
static void scroll_to_cursor(Viewport *viewport, int rows, int height)
{
    int cursor = viewport->cursor = clamp(viewport->cursor, 0, rows - 1);
    int context = height / 3, top = viewport->top;
    if (cursor < top || cursor >= top + height)
        top = cursor - height / 2;
    top = clamp(top, cursor + context + 1 - height, cursor - context);
    viewport->top = clamp(top, 0, rows - height);
}

void display_arrange(Display *display, int height, int width)
{
    PaneChoices choices = display->choices;
    choices.focus = display_focus(display);
    display->layout = layout_make(height, width, display->scene, &choices);
    for (Pane pane = 0; pane < PANE_OUTPUT; pane++)
        scroll_to_cursor(&display->viewports[pane], (int)display->scene->pages[pane].rows.count,
                         area_below_title(display->layout.panes[pane]).height);
}

/* In rows, downwards. */
static int distance_of(Key key, int page)
{
    switch (key) {
    case PRESS_UP:
        return -1;
    case PRESS_DOWN:
        return 1;
    case PRESS_PAGE_UP:
        return -page;
    case PRESS_PAGE_DOWN:
        return page;
    case PRESS_HOME:
        return -FAR;
    case PRESS_END:
        return FAR;
    default:
        return 0;
    }
}

/* How far the output reaches is known only when it is drawn. */
static bool scroll_pane(Display *display, Pane pane, Key key)
{
    Viewport *viewport = &display->viewports[pane];
    int page = MAXIMUM(area_below_title(display->layout.panes[pane]).height, 1);
    int distance = distance_of(key, page), last = (int)display->scene->pages[pane].rows.count - 1;
    int sideways = (key == PRESS_RIGHT) - (key == PRESS_LEFT);
    if (pane == PANE_OUTPUT)
        viewport->top = clamp(viewport->top - distance, 0, FAR);
    else
        viewport->cursor = clamp(viewport->cursor + distance, 0, last);
    viewport->left = clamp(viewport->left + sideways * SIDEWAYS_COLUMNS, 0, FAR);
    return distance || sideways;
}

static void move_focus(Display *display, bool is_forwards)
{
    PaneChoices *choices = &display->choices;
    Pane before = choices->focus = display_focus(display);
    for (int tries = 0; tries < PANE_COUNT; tries++) {
        choices->focus = (choices->focus + (is_forwards ? 1 : PANE_COUNT - 1)) % PANE_COUNT;
        if (display_focus(display) != before &&
            pane_is_wanted(display_focus(display), display->scene, choices))
            return;
    }
}

/* Returns whether the key is one that arranges the panes. The output cannot be hidden. */
static bool arrange_panes(Display *display, Key key)
{
    PaneChoices *choices = &display->choices;
    if (key == PRESS_TAB || key == PRESS_BACK_TAB) {
        move_focus(display, key == PRESS_TAB);
    } else if (key == 'z') {
        choices->is_zoomed = !choices->is_zoomed;
    } else if (key == 'a') {
        *choices = (PaneChoices){.focus = choices->focus};
    } else if (key == 'h' && choices->focus != PANE_OUTPUT) {
        choices->is_hidden[display_focus(display)] = true;
        move_focus(display, true);
    } else {
        return false;
    }
    return true;
}

bool display_move(Display *display, Key key)
{
    if (display->mode != MODE_KEYS)
        return (key == PRESS_PAGE_UP || key == PRESS_PAGE_DOWN) &&
               scroll_pane(display, PANE_OUTPUT, key);
    return arrange_panes(display, key) || scroll_pane(display, display_focus(display), key);
}

static void echo(Display *display, const char *prompt, Span typed)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    line_add(&line, STYLE_MARGIN, span_of(prompt));
    line_add(&line, STYLE_PLAIN, typed);
    transcript_add_line(&display->transcript, buffer_span(&line));
    display->viewports[PANE_OUTPUT].top = 0;
}

static KeyAction issue(Display *display, Span command)
{
    echo(display, PROMPT, command);
    return KEY_ACTION_COMMAND;
}

/* In a pane whose rows are not places, the key acts on the source line. */
static void toggle_breakpoint(Display *display, Buffer *command)
{
    Pane pane = display_focus(display);
    if (pane != PANE_IL)
        pane = display->scene->pages[PANE_SOURCE].rows.count ? PANE_SOURCE : PANE_IL;
    const Page *page = &display->scene->pages[pane];
    size_t cursor = (size_t)display->viewports[pane].cursor;
    Row row = cursor < page->rows.count ? page->rows.items[cursor] : (Row){0};
    if (row.breakpoint)
        buffer_format(command, "delete %u", row.breakpoint);
    else
        buffer_format(command, "break %.*s", SPAN_ARGS(row.location));
    display->keeps_cursors = true;
}

static KeyAction take_single_key(Display *display, Key key, Buffer *line)
{
    static const char *const commands[] = {
#define KEY(character, command) [character] = (command),
#include "console/tui/keys.def"
    };
    if (key == ':' || key == PRESS_ENTER)
        display->mode = key == ':' ? MODE_ONE_COMMAND : MODE_COMMANDS;
    else if (key == INPUT_KEY)
        display->mode = MODE_INPUT;
    else if (key == 'b')
        toggle_breakpoint(display, line);
    else if (key < COUNT_OF(commands) && commands[key])
        buffer_text(line, commands[key]);
    return line->size ? issue(display, buffer_span(line)) : KEY_ACTION_NOTHING;
}

void display_leave_prompt(Display *display)
{
    editor_clear(&display->editor);
    display->mode = MODE_KEYS;
}

static KeyAction enter_line(Display *display, Buffer *line)
{
    bool stays = display->mode == MODE_COMMANDS;
    buffer_add(line, buffer_span(&display->editor.text));
    past_lines_add(&display->editor.past, buffer_string(line));
    editor_clear(&display->editor);
    display->mode = stays ? MODE_COMMANDS : MODE_KEYS;
    return line->size || stays ? issue(display, buffer_span(line)) : KEY_ACTION_NOTHING;
}

bool display_is_input_key(const Display *display, Key key)
{
    return display->mode == MODE_INPUT || (display->mode == MODE_KEYS && key == INPUT_KEY);
}

/* The line stays out of the history, since it may be a password. The mode lasts, since more lines
 * may have been pasted, which must not act as single keys. */
static KeyAction enter_input(Display *display, Key key, Buffer *line)
{
    if (key == PRESS_ENTER) {
        echo(display, INPUT_PROMPT, buffer_span(&display->editor.text));
        buffer_add(line, buffer_span(&display->editor.text));
        buffer_char(line, '\n');
    }
    editor_clear(&display->editor);
    display->mode = key == PRESS_ENTER ? MODE_INPUT : MODE_KEYS;
    return KEY_ACTION_INPUT;
}

KeyAction display_take_key(Display *display, Key key, Buffer *line)
{
    if (display_move(display, key))
        return KEY_ACTION_NOTHING;
    if (display->mode == MODE_KEYS)
        return take_single_key(display, key, line);
    if (display->mode == MODE_INPUT &&
        (key == PRESS_ENTER || (key == CONTROL('D') && !display->editor.text.size)))
        return enter_input(display, key, line);
    if (key == PRESS_ENTER)
        return enter_line(display, line);
    if (key == PRESS_TAB && display->mode != MODE_INPUT) {
        buffer_add(line, editor_before_cursor(&display->editor));
        return KEY_ACTION_COMPLETION;
    }
    if (key == PRESS_ESCAPE)
        display_leave_prompt(display);
    else
        editor_take_key(&display->editor, key);
    return KEY_ACTION_NOTHING;
}
