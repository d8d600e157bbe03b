#include "console/tui/screen.h"

#include "os/signals.h"

enum {
    PATIENCE_MILLISECONDS = 200,
    FLOOD_MILLISECONDS = 30, /* For how long news is taken before it is shown. */
};

static void start_waiting(Screen *screen)
{
    screen->is_waiting = true;
    screen->patience = deadline_in(PATIENCE_MILLISECONDS);
}

static void send_request(Screen *screen, ScreenRequest request)
{
    channel_send(&screen->requests, &request, sizeof request);
    start_waiting(screen);
}

/* Returns whether to go on. */
static bool take_news(Screen *screen)
{
    News news;
    if (!channel_receive(&screen->news, &news, sizeof news))
        return false;
    Display *display = &screen->display;
    Span text = buffer_span(&news.text);
    if (news.kind == NEWS_LINE)
        transcript_add_line(&display->transcript, text);
    else if (news.kind == NEWS_CAPTURED)
        transcript_add_captured(&display->transcript, text);
    else if (news.kind == NEWS_SCENE || news.kind == NEWS_UNASKED_SCENE)
        display_set_scene(display, news.scene);
    else if (news.kind == NEWS_COMPLETION && display->mode != MODE_KEYS)
        editor_insert(&display->editor, text);
    screen->is_waiting &= news.kind < NEWS_SCENE;
    buffer_deinit(&news.text);
    return news.kind != NEWS_END;
}

static bool take_all_news(Screen *screen)
{
    Deadline deadline = deadline_in(FLOOD_MILLISECONDS);
    while (deadline_remaining(deadline) && is_ready(channel_waitable(&screen->news)))
        if (!take_news(screen))
            return false;
    return true;
}

/* SIGINT is what pauses the program at the plain prompt too. */
static void interrupt(Screen *screen)
{
    screen->early_keys.count = 0;
    if (screen->is_waiting)
        raise_interrupt();
    else
        display_leave_prompt(&screen->display);
}

static void act_on_key(Screen *screen, Key key)
{
    Buffer line = {0};
    KeyAction action = display_take_key(&screen->display, key, &line);
    if (action == KEY_ACTION_INPUT)
        screen->program_input.give(screen->program_input.context, line);
    else if (action)
        send_request(screen, (ScreenRequest){action, line});
    else
        buffer_deinit(&line);
}

/* Curses gives back the terminal for as long as SIGTSTP has us stopped. */
static void read_keys(Screen *screen)
{
    for (Key key; canvas_take_key(&key);) {
        if (key == CONTROL('C'))
            interrupt(screen);
        else if (key == CONTROL('Z'))
            raise_suspension();
        else if (key == CONTROL('L'))
            canvas_distrust_terminal();
        else if (screen->display.is_running && display_is_input_key(&screen->display, key))
            act_on_key(screen, key);
        else if (!screen->display.is_running || !display_move(&screen->display, key))
            VECTOR_PUSH(&screen->early_keys, key);
    }
}

static void act_on_keys(Screen *screen)
{
    size_t taken = 0;
    while (taken < screen->early_keys.count && !screen->is_waiting)
        act_on_key(screen, screen->early_keys.items[taken++]);
    VECTOR_REMOVE_IF(key, &screen->early_keys, key < screen->early_keys.items + taken);
}

/* SIGHUP ends ilk before this matters, unless it is ignored. */
static void notice_hang_up(Screen *screen)
{
    if (screen->has_hung_up || terminal_is_at(STANDARD_INPUT))
        return;
    screen->has_hung_up = true;
    interrupt(screen);
    send_request(screen, (ScreenRequest){0});
}

static void show(Screen *screen)
{
    int height, width;
    canvas_measure(screen->canvas, &height, &width);
    screen->display.is_running = screen->is_waiting && !deadline_remaining(screen->patience);
    display_arrange(&screen->display, height, width);
    display_draw(&screen->display);
}

static void await_change(const Screen *screen)
{
    WaitList sources = {0};
    wait_list_add(&sources, channel_waitable(&screen->news));
    canvas_list_sources(screen->canvas, &sources);
    bool is_patient = screen->is_waiting && !screen->display.is_running;
    wait_list_wait(&sources, is_patient ? deadline_remaining(screen->patience) : WAIT_FOREVER);
}

static void serve(void *argument)
{
    Screen *screen = argument;
    while (take_all_news(screen)) {
        read_keys(screen);
        notice_hang_up(screen);
        act_on_keys(screen);
        show(screen);
        await_change(screen);
    }
}

bool screen_init(Screen *screen, ProgramInput program_input, Error *error)
{
    *screen = (Screen){.program_input = program_input};
    display_init(&screen->display);
    start_waiting(screen);
    if (!channel_init(&screen->news, error) || !channel_init(&screen->requests, error))
        return false;
    screen->canvas = canvas_create(error);
    if (!screen->canvas)
        return false;
    screen->thread = os_thread_start(serve, screen, error);
    if (!screen->thread)
        screen_close(screen);
    return screen->thread;
}

void screen_close(Screen *screen)
{
    if (screen->thread) {
        screen_tell(screen, (News){.kind = NEWS_END});
        os_thread_join(screen->thread);
    }
    screen->thread = NULL;
    if (screen->canvas)
        canvas_destroy(screen->canvas);
    screen->canvas = NULL;
}

void screen_deinit(Screen *screen)
{
    screen_close(screen);
    display_deinit(&screen->display);
    vector_deinit(&screen->early_keys);
    channel_deinit(&screen->news);
    channel_deinit(&screen->requests);
}

void screen_tell(const Screen *screen, News news)
{
    channel_send(&screen->news, &news, sizeof news);
}
