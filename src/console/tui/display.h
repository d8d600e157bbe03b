/* What the full-screen view shows, and what keys do to that. It knows nothing of threads. */
#pragma once

#include "console/tui/editor.h"
#include "console/tui/layout.h"
#include "console/tui/transcript.h"

#define INPUT_PROMPT "input> "

typedef enum Mode {
    MODE_KEYS,
    MODE_ONE_COMMAND, /* Keys go to the prompt until a line is entered. */
    MODE_COMMANDS,    /* Keys go to the prompt until Escape. */
    MODE_INPUT,       /* Keys make a line for the program's standard input. */
} Mode;

/* The part of a page that is in view. The output has only a `top`, which counts up from its end. */
typedef struct Viewport {
    int top, left, cursor;
} Viewport;

typedef struct Display {
    Scene *scene;
    Transcript transcript;
    Editor editor;
    Mode mode;
    ScreenLayout layout;
    Viewport viewports[PANE_COUNT];
    PaneChoices choices; /* For its focus, see display_focus. */
    bool keeps_cursors;  /* The next scene differs only by a breakpoint. */
    bool is_running;     /* A command is taking its time. */
} Display;

void display_init(Display *display);
void display_deinit(Display *display);

/* Takes ownership of the scene. */
void display_set_scene(Display *display, Scene *scene);

/* The pane that scrolls: the chosen one, but the IL in place of source that is missing. */
Pane display_focus(const Display *display);

/* Lays out the panes, and scrolls each to its cursor. */
void display_arrange(Display *display, int height, int width);
void display_draw(Display *display);

/* If the key only moves the view, applies it and returns true. */
bool display_move(Display *display, Key key);

typedef enum KeyAction {
    KEY_ACTION_NOTHING,
    KEY_ACTION_COMMAND,
    KEY_ACTION_COMPLETION,
    KEY_ACTION_INPUT, /* An empty line is the end of the program's input. */
} KeyAction;

/* Whether the key has to do with the program's input, and so is taken while the program runs. */
bool display_is_input_key(const Display *display, Key key);

/* Appends to `line` what is to be carried out, completed or given to the program. */
KeyAction display_take_key(Display *display, Key key, Buffer *line);

void display_leave_prompt(Display *display);
