#include "console/console.h"

#include <stdatomic.h>

#include "console/command.h"
#include "console/input.h"
#include "console/remote.h"
#include "console/tui/tui.h"
#include "debug/session/lifetime.h"
#include "os/line_reader.h"
#include "os/signals.h"
#include "os/stream.h"

enum {
    DEEPEST_SCRIPT = 16
};

typedef struct Console {
    Control *control;
    Interpreter interpreter;
    Input input; /* Zeroed in the full-screen view. */

    /* The command that is handed to the control thread, and its outcome. */
    Span line;
    bool succeeded;
    Error error;
    Completions *completions;

    unsigned script_depth;
    atomic_bool is_interrupted; /* Since the user's last command. */
} Console;

static void on_interrupt(void *context, int number)
{
    (void)number;
    Console *console = context;
    console->is_interrupted = true;
    control_interrupt(console->control);
}

/* With null, interrupts are ignored from then on. */
static void forward_interrupts(Console *console)
{
    static SignalListener listener = {.hear = on_interrupt};
    if (console)
        listener.context = console;
    interrupts_catch(console ? &listener : NULL);
}

static void execute_line(void *context)
{
    Console *console = context;
    console->succeeded = command_execute(&console->interpreter, console->line, &console->error);
}

static bool is_stopped_by_step(const Debugger *debugger)
{
    InferiorInfo inferior = debugger_selected(debugger);
    return inferior.is_stopped && inferior.reason == STOP_STEP;
}

static void execute_extra_step(void *context)
{
    Console *console = context;
    Interpreter *interpreter = &console->interpreter;
    bool undisturbed = is_stopped_by_step(interpreter->debugger);
    uint32_t remaining = undisturbed ? interpreter->extra_steps - 1 : 0;
    console->line = span_of(interpreter->repeat);
    if (undisturbed)
        execute_line(console);
    interpreter->extra_steps = remaining;
}

/* Returns when the command is over and the program is at rest. */
static bool execute_alone(Console *console, Span line)
{
    console->line = line;
    control_call(console->control, execute_line, console);
    input_lend(&console->input);
    control_await_rest(console->control);
    while (console->succeeded && console->interpreter.extra_steps) {
        control_call(console->control, execute_extra_step, console);
        control_await_rest(console->control);
    }
    input_take_back(&console->input);
    return console->succeeded;
}

static bool execute_script(Console *console, const char *path);

static bool execute_with_script(Console *console, Span line)
{
    bool succeeded = execute_alone(console, line);
    const char *script = console->interpreter.script;
    console->interpreter.script = NULL;
    if (!succeeded || !script)
        return succeeded;
    if (console->script_depth == DEEPEST_SCRIPT)
        return FAIL(&console->error, "scripts run each other more than %d deep", DEEPEST_SCRIPT);
    console->script_depth++;
    succeeded = execute_script(console, script);
    console->script_depth--;
    return succeeded;
}

/* As in gdb, a command that lets the program run ends the list. So does Ctrl-C. */
static bool execute_stop_commands(Console *console)
{
    Interpreter *interpreter = &console->interpreter;
    CLEANUP(buffer_deinit) Buffer commands = interpreter->stop_commands;
    interpreter->stop_commands = (Buffer){0};
    unsigned stop = interpreter->stop_count;
    for (Span rest = buffer_span(&commands); rest.size && stop == interpreter->stop_count &&
                                             !interpreter->wants_quit && !console->is_interrupted &&
                                             debugger_has_run(interpreter->debugger);)
        if (!execute_with_script(console, span_split(&rest, '\n')))
            return false;
    return true;
}

static bool execute(Console *console, Span line)
{
    console->is_interrupted = false;
    bool succeeded = execute_with_script(console, line);
    while (succeeded && console->interpreter.stop_commands.size)
        succeeded = execute_stop_commands(console);
    return succeeded;
}

/* As in gdb, a script ends at its first failure. It is read as a stream, since it may be a pipe. */
static bool execute_script(Console *console, const char *path)
{
    CLEANUP(line_reader_deinit) LineReader script = {0};
    if (!line_reader_init(&script, path, &console->error))
        return false;
    for (Span line;
         !console->interpreter.wants_quit && line_reader_next(&script, &line, &console->error);)
        if (!execute(console, line))
            return FAIL_WITHIN(&console->error, "%s:%u", path, script.number);
    return !script.has_failed;
}

static bool execute_actions(Console *console, const StartupActions *actions)
{
    bool all_sound = true;
    VECTOR_EACH (action, actions) {
        if (console->interpreter.wants_quit)
            break;
        if (!(action->is_script ? execute_script(console, action->text)
                                : execute(console, span_of(action->text)))) {
            print_error(&console->error);
            all_sound = false;
        }
    }
    return all_sound;
}

static void complete_line(void *context)
{
    Console *console = context;
    remote_complete(&console->interpreter, console->line, console->completions);
}

static void complete(void *context, Span line, Completions *completions)
{
    Console *console = context;
    console->line = line;
    console->completions = completions;
    control_call(console->control, complete_line, console);
}

static void execute_typed(Console *console, Buffer *line, bool may_repeat)
{
    if (!line->size && may_repeat && console->interpreter.repeat)
        buffer_text(line, console->interpreter.repeat);
    bool was_recording = console->interpreter.recording.breakpoints;
    if (!execute(console, buffer_span(line)))
        print_error(&console->error);
    if (!was_recording && console->interpreter.recording.breakpoints)
        print_line("Type the commands, one on each line, and then 'end'.");
}

static bool prepare_session(Console *console, const ConsoleOptions *options)
{
    Session *session = console->interpreter.view.session;
    LaunchOptions *launch = session_launch_options(session);
    Settings *settings = session_settings(session);
    *launch = options->launch;
    launch->captures_output = launch->takes_input = options->is_full_screen;
    if (!options->batch)
        input_keep_from_program(&console->input, launch);
    settings->just_my_code = !options->steps_into_all_code;
    settings->exact = options->exact;
    settings->no_precompiled = options->no_precompiled;
    settings->no_optimize = options->no_optimize;
    VECTOR_EACH (change, &options->environment)
        interpreter_change_environment(&console->interpreter, span_of(*change));
    VECTOR_EACH (action, &options->actions)
        if (action->is_script)
            VECTOR_PUSH(&console->interpreter.scripts, action->text);
    VECTOR_EACH (rule, &options->path_rules) {
        Span to = span_of(*rule), from = span_split(&to, '=');
        session_map_sources(session, from, to);
    }
    if ((launch->path && !session_load(session, &console->error)) ||
        !debugger_start(console->interpreter.debugger, &console->error))
        return false;
    forward_interrupts(console);
    const char *attach =
        arena_format(&console->interpreter.arena, "attach %u", options->process_id);
    return !options->process_id || execute(console, span_of(attach));
}

static bool serve_prompt(Console *console, const ConsoleOptions *options)
{
    Input *input = &console->input;
    input_init(input, complete, console);
    if (!prepare_session(console, options)) {
        print_error(&console->error);
        return false;
    }
    bool all_sound = execute_actions(console, &options->actions);
    CLEANUP(buffer_deinit) Buffer line = {0};
    while (!options->batch && !console->interpreter.wants_quit && input_read(input, &line))
        execute_typed(console, &line, input_is_terminal(input));
    return all_sound || !options->batch;
}

static bool serve_full_screen(Console *console, const ConsoleOptions *options)
{
    CLEANUP(tui_deinit) Tui tui = {0};
    if (!prepare_session(console, options) ||
        !tui_init(&tui, &console->interpreter, &console->error)) {
        print_error(&console->error);
        return false;
    }
    execute_actions(console, &options->actions);
    CLEANUP(buffer_deinit) Buffer line = {0};
    while (!console->interpreter.wants_quit && tui_read(&tui, complete, console, &line))
        execute_typed(console, &line, true);
    return true;
}

bool console_run(const ConsoleOptions *options)
{
    streams_fill_standard();
    Console console = {0};
    Interpreter *interpreter = &console.interpreter;
    SessionListener listener = view_listener(&interpreter->view);
    interpreter->debugger = debugger_create(prompt_face(interpreter), &listener);
    interpreter->view.session = debugger_session(interpreter->debugger);
    console.control = debugger_control(interpreter->debugger);
    bool is_sound = options->is_full_screen ? serve_full_screen(&console, options)
                                            : serve_prompt(&console, options);
    forward_interrupts(NULL);
    if (!debugger_destroy(interpreter->debugger, &console.error)) {
        print_error(&console.error);
        is_sound = false;
    }
    input_deinit(&console.input);
    interpreter_deinit(&console.interpreter);
    return is_sound;
}
