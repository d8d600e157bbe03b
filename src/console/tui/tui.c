#include "console/tui/tui.h"

#include <stdlib.h>

#include "base/memory.h"
#include "console/remote.h"

static void tell_text(const Screen *screen, NewsKind kind, Span text)
{
    News news = {.kind = kind};
    buffer_add(&news.text, text);
    screen_tell(screen, news);
}

static void take_line(void *screen, bool is_error, Span line)
{
    (void)is_error;
    tell_text(screen, NEWS_LINE, line);
}

static void take_captured(void *screen, Span bytes)
{
    tell_text(screen, NEWS_CAPTURED, bytes);
}

/* These run on the control thread. */

static void tell_scene(Tui *tui, NewsKind kind)
{
    Scene *scene = scene_create();
    tui->shown = debugger_selected(tui->interpreter->debugger);
    remote_fill_scene(tui->interpreter, scene);
    screen_tell(&tui->screen, (News){.kind = kind, .scene = scene});
}

static void make_scene(void *tui)
{
    tell_scene(tui, NEWS_SCENE);
}

static void replace_stale_scene(void *context)
{
    Tui *tui = context;
    InferiorInfo now = debugger_selected(tui->interpreter->debugger);
    if (now.number != tui->shown.number || now.is_stopped != tui->shown.is_stopped)
        tell_scene(tui, NEWS_UNASKED_SCENE);
}

typedef struct InputDelivery {
    Debugger *debugger;
    Buffer bytes;
} InputDelivery;

static void deliver_input(void *context)
{
    InputDelivery *delivery = context;
    Error error;
    if (!debugger_give_input(delivery->debugger, buffer_span(&delivery->bytes), &error))
        print_error(&error);
    buffer_deinit(&delivery->bytes);
    free(delivery);
}

static void close_screen(void *screen)
{
    screen_close(screen);
}

static void connect_screen(void *context)
{
    Tui *tui = context;
    output_divert((OutputRedirection){take_line, take_captured, &tui->screen});
    tui->control->farewell = close_screen;
    tui->control->farewell_context = &tui->screen;
    tui->control->at_rest = replace_stale_scene;
    tui->control->at_rest_context = tui;
}

static void disconnect_screen(void *context)
{
    Tui *tui = context;
    output_divert((OutputRedirection){0});
    tui->control->farewell = tui->control->at_rest = NULL;
    screen_close(&tui->screen);
}

/* On the screen's thread. */
static void post_input(void *context, Buffer bytes)
{
    const Tui *tui = context;
    InputDelivery *delivery = memory_allocate(1, sizeof *delivery);
    *delivery = (InputDelivery){tui->interpreter->debugger, bytes};
    control_post(tui->control, deliver_input, delivery);
}

bool tui_init(Tui *tui, Interpreter *interpreter, Error *error)
{
    *tui = (Tui){.control = debugger_control(interpreter->debugger), .interpreter = interpreter};
    if (!screen_init(&tui->screen, (ProgramInput){post_input, tui}, error))
        return false;
    control_call(tui->control, connect_screen, tui);
    return true;
}

void tui_deinit(Tui *tui)
{
    if (tui->control)
        control_call(tui->control, disconnect_screen, tui);
    screen_deinit(&tui->screen);
}

/* Inserts the completions' common prefix, or lists them if that adds nothing. */
static void answer_completion(const Tui *tui, Completer *complete, void *context, Span line)
{
    CLEANUP(completions_deinit) Completions completions = {0};
    complete(context, line, &completions);
    Span rest = completions_shared_rest(&completions);
    if (!rest.size && completions.words.count > 1)
        completions_print(&completions);
    tell_text(&tui->screen, NEWS_COMPLETION, rest);
}

bool tui_read(Tui *tui, Completer *complete, void *context, Buffer *line)
{
    control_call(tui->control, make_scene, tui);
    for (ScreenRequest request; channel_receive(&tui->screen.requests, &request, sizeof request);) {
        buffer_deinit(line);
        *line = request.line;
        if (request.action != KEY_ACTION_COMPLETION)
            return request.action == KEY_ACTION_COMMAND;
        answer_completion(tui, complete, context, buffer_span(line));
    }
    return false;
}
