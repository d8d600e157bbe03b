#include "console/remote.h"

#include <stdlib.h>

#include "base/memory.h"
#include "console/console.h"
#include "console/tui/pages.h"
#include "os/inputs.h"

/* A request to the worker is one of these bytes, followed by a line. */
typedef enum PromptRequest {
    PROMPT_EXECUTE,
    PROMPT_COMPLETE,
    PROMPT_FILL_SCENE,
    PROMPT_SHOW_STOP,
    PROMPT_SHOW_ATTACHED,
    PROMPT_SHOW_DISPLAY,
} PromptRequest;

static void repetition_code(Codec *codec, Interpreter *interpreter)
{
    codec_string(codec, &interpreter->repeat);
    codec_u32(codec, &interpreter->extra_steps);
}

static void display_code(Codec *codec, AutoDisplay *display)
{
    codec_u32(codec, &display->number);
    codec_string(codec, &display->expression);
}

static void colours_code(Codec *codec, Colours *colours)
{
    codec_flag(codec, &colours->in_output);
    codec_flag(codec, &colours->in_errors);
}

static void complete_here(Interpreter *interpreter, Span line, Completions *completions)
{
    CLEANUP(vector_deinit) Words words = {0};
    completions->typed = command_complete(interpreter, line, &words);
    VECTOR_EACH (word, &words)
        VECTOR_PUSH(&completions->words, arena_copy(&completions->arena, *word));
}

/* In the worker. */

static void pass_line(void *worker, bool is_error, Span line)
{
    CLEANUP(buffer_deinit) Buffer news = {0};
    buffer_u8(&news, is_error);
    buffer_add(&news, line);
    worker_tell(worker, buffer_span(&news));
}

/* A stop is shown only when ilk asks for that, since another process may have the prompt. */
static void *create(Worker *worker, Span options, SessionListener *listener, FaceState *state)
{
    (void)state;
    Interpreter *interpreter = memory_allocate(1, sizeof *interpreter);
    *interpreter = (Interpreter){.view.session = worker_session(worker)};
    *listener = view_listener(&interpreter->view);
    Codec codec = codec_reading(options);
    Colours colours = {0};
    colours_code(&codec, &colours);
    output_set_colours(colours);
    output_divert((OutputRedirection){pass_line, .context = worker});
    for (const char *script = NULL; codec_string(&codec, &script), script;)
        inputs_add(script);
    return interpreter;
}

static void destroy(void *interpreter)
{
    output_divert((OutputRedirection){0});
    interpreter_deinit(interpreter);
    free(interpreter);
}

static void answer_completion(Interpreter *interpreter, Span line, Codec *reply)
{
    CLEANUP(completions_deinit) Completions completions = {0};
    complete_here(interpreter, line, &completions);
    codec_bounded(reply, (uint32_t)completions.typed, UINT32_MAX);
    VECTOR_EACH (word, &completions.words)
        codec_span(reply, word);
}

static void answer_scene(const Interpreter *interpreter, Codec request, Codec *reply)
{
    CLEANUP(vector_deinit) AutoDisplays displays = {0};
    while (cursor_remaining(&request.input)) {
        AutoDisplay display = {0};
        display_code(&request, &display);
        if (display.expression)
            VECTOR_PUSH(&displays, display);
    }
    Scene *scene = scene_create();
    scene_fill(scene, &interpreter->view);
    add_watch_page(scene, interpreter->view.session, &displays);
    scene_code(reply, scene);
    scene_destroy(scene);
}

/* The reply is the breakpoint's commands. As in gdb, `silent` as the first hides the stop. */
static void answer_stop(View *view, Buffer *reply)
{
    const char *given = session_stop(view->session)->commands;
    Span commands = span_of(given ? given : "");
    bool is_silent = span_take(&commands, SPAN("silent\n"));
    buffer_u8(reply, is_silent);
    buffer_add(reply, commands);
    if (!is_silent)
        view_stop(view);
}

static void answer_display(Session *session, Codec codec)
{
    AutoDisplay display = {0};
    display_code(&codec, &display);
    CLEANUP(buffer_deinit) Buffer line = {0};
    if (!display.expression || session_state(session) != SESSION_STOPPED)
        return;
    Context context = context_of_frame(session, session_selected_frame(session));
    display_spell(&line, &context, display);
    line_print(&line);
}

static bool answer(void *face, Span request, Buffer *reply, Error *error)
{
    Interpreter *interpreter = face;
    View *view = &interpreter->view;
    Codec codec = codec_writing(reply);
    Span line = span_skip(request, 1);
    bool is_sound = true;
    switch ((PromptRequest)span_at(request, 0)) {
    case PROMPT_EXECUTE:
        is_sound = command_execute(interpreter, line, error);
        repetition_code(&codec, interpreter);
        break;
    case PROMPT_COMPLETE:
        answer_completion(interpreter, line, &codec);
        break;
    case PROMPT_FILL_SCENE:
        answer_scene(interpreter, codec_reading(line), &codec);
        break;
    case PROMPT_SHOW_STOP:
        answer_stop(view, reply);
        break;
    case PROMPT_SHOW_DISPLAY:
        answer_display(view->session, codec_reading(line));
        break;
    case PROMPT_SHOW_ATTACHED:
        view->last_thread = session_selection(view->session).thread;
        view_selection(view);
        break;
    }
    return is_sound;
}

const WorkerFace prompt_worker_face = {"prompt", create, destroy, .answer = answer};

/* In ilk's own process. */

static bool ask(Interpreter *interpreter, PromptRequest kind, Span line, Buffer *reply,
                Error *error)
{
    CLEANUP(buffer_deinit) Buffer request = {0};
    buffer_u8(&request, kind);
    buffer_add(&request, line);
    return debugger_ask(interpreter->debugger, buffer_span(&request), reply, error);
}

bool remote_execute(Interpreter *interpreter, Span line, Error *error)
{
    Buffer *reply = &interpreter->last_reply;
    reply->size = 0;
    bool is_sound = ask(interpreter, PROMPT_EXECUTE, line, reply, error);
    Codec codec = codec_reading(buffer_span(reply));
    repetition_code(&codec, interpreter);
    if (!interpreter->repeat)
        interpreter->extra_steps = 0;
    return is_sound;
}

bool remote_show_attached(Interpreter *interpreter, Error *error)
{
    return ask(interpreter, PROMPT_SHOW_ATTACHED, (Span){0}, NULL, error);
}

static bool ask_if_answered(Interpreter *interpreter, PromptRequest kind, Span line, Buffer *reply)
{
    Error ignored;
    return debugger_selected(interpreter->debugger).answers &&
           ask(interpreter, kind, line, reply, &ignored);
}

void remote_show_display(Interpreter *interpreter, AutoDisplay display)
{
    CLEANUP(buffer_deinit) Buffer request = {0};
    Codec codec = codec_writing(&request);
    display_code(&codec, &display);
    ask_if_answered(interpreter, PROMPT_SHOW_DISPLAY, buffer_span(&request), NULL);
}

void remote_complete(Interpreter *interpreter, Span line, Completions *completions)
{
    CLEANUP(buffer_deinit) Buffer reply = {0};
    if (!ask_if_answered(interpreter, PROMPT_COMPLETE, line, &reply)) {
        complete_here(interpreter, line, completions);
        return;
    }
    Codec codec = codec_reading(arena_copy(&completions->arena, buffer_span(&reply)));
    completions->typed = codec_bounded(&codec, 0, (uint32_t)line.size);
    for (Span word; cursor_remaining(&codec.input);) {
        codec_span(&codec, &word);
        if (word.size >= completions->typed)
            VECTOR_PUSH(&completions->words, word);
    }
}

void remote_fill_scene(Interpreter *interpreter, Scene *scene)
{
    CLEANUP(buffer_deinit) Buffer reply = {0};
    CLEANUP(buffer_deinit) Buffer request = {0};
    Codec writer = codec_writing(&request);
    VECTOR_EACH (display, &interpreter->displays)
        display_code(&writer, display);
    if (!ask_if_answered(interpreter, PROMPT_FILL_SCENE, buffer_span(&request), &reply)) {
        scene_fill(scene, &interpreter->view);
        return;
    }
    Codec codec = codec_reading(arena_copy(&scene->arena, buffer_span(&reply)));
    scene_code(&codec, scene);
}

static void describe(void *face, Buffer *options)
{
    Interpreter *interpreter = face;
    Codec codec = codec_writing(options);
    Colours colours = output_colours();
    colours_code(&codec, &colours);
    VECTOR_EACH (script, &interpreter->scripts)
        codec_string(&codec, script);
}

static void take_news(void *face, Span news)
{
    (void)face;
    print_made_line(span_at(news, 0), span_skip(news, 1));
}

static void show_stop(void *face)
{
    Interpreter *interpreter = face;
    InferiorInfo inferior = debugger_selected(interpreter->debugger);
    if (inferior.number != interpreter->last_inferior)
        view_inferior("[", inferior, "]");
    if (inferior.number != interpreter->last_inferior && interpreter->extra_steps)
        interpreter->extra_steps = 0; /* Those steps were meant for another process. */
    interpreter->last_inferior = inferior.number;
    Error error;
    CLEANUP(buffer_deinit) Buffer reply = {0};
    if (!ask(interpreter, PROMPT_SHOW_STOP, (Span){0}, &reply, &error))
        print_error(&error);
    interpreter->stop_count++;
    interpreter->stop_commands.size = 0;
    buffer_add(&interpreter->stop_commands, buffer_since(&reply, 1));
    if (!span_at(buffer_span(&reply), 0))
        displays_show(interpreter);
}

static void show_end(void *face, InferiorInfo ended, bool is_reselected)
{
    Interpreter *interpreter = face;
    view_inferior("[", ended, " has ended]");
    if (!is_reselected)
        return;
    InferiorInfo selected = debugger_selected(interpreter->debugger);
    view_inferior("[", selected, " is now selected]");
    interpreter->last_inferior = selected.number;
    if (interpreter->extra_steps)
        interpreter->extra_steps = 0;
}

DebuggerFace prompt_face(Interpreter *interpreter)
{
    return (DebuggerFace){
        prompt_worker_face.name,  describe, take_news, show_stop, .show_end = show_end,
        .state.face = interpreter};
}
