/* The thread that draws and reads keys. It waits for no other, so the view follows the program's
 * output and the terminal's size whatever the debugger is doing. */
#pragma once

#include "console/tui/display.h"
#include "os/channel.h"
#include "os/interactive/canvas.h"
#include "os/thread.h"

typedef enum NewsKind {
    NEWS_LINE,
    NEWS_CAPTURED,
    NEWS_UNASKED_SCENE, /* A process has stopped or ended by itself. */

    /* The screen makes a request only after one of these two has arrived: first at the start, and
     * then as the answer to each request. */
    NEWS_SCENE,
    NEWS_COMPLETION,

    NEWS_END,
} NewsKind;

/* In both directions, the receiver takes over what a message holds. */
typedef struct News {
    NewsKind kind;
    Buffer text;
    Scene *scene;
} News;

typedef struct ScreenRequest {
    KeyAction action; /* KEY_ACTION_NOTHING once the terminal is gone. */
    Buffer line;
} ScreenRequest;

/* `give` takes over the bytes, and must not wait. */
typedef struct ProgramInput {
    void (*give)(void *context, Buffer bytes);
    void *context;
} ProgramInput;

/* Other threads use only the channels. Can be released when zeroed. */
typedef struct Screen {
    Channel news, requests;
    OsThread *thread; /* Null unless it runs. */

    ProgramInput program_input;
    Canvas *canvas;
    Display display;
    bool is_waiting;        /* For an answer. */
    Deadline patience;      /* After which it says that the program is running. */
    VECTOR(Key) early_keys; /* Pressed while it was waiting. */
    bool has_hung_up;
} Screen;

MUST_CHECK bool screen_init(Screen *screen, ProgramInput program_input, Error *error);
void screen_deinit(Screen *screen);

/* Ends the thread and gives back the terminal, but leaves the channels open. */
void screen_close(Screen *screen);

void screen_tell(const Screen *screen, News news);
