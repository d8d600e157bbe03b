/* The commands that run the program and say where it is to stop. */
#include <ctype.h>

#include "console/command.h"
#include "debug/execution.h"
#include "debug/names.h"

static bool parse_break_location(Session *session, Span *text, Location *location, Arena *arena,
                                 Error *error)
{
    if (!text->size) {
        const Frame *frame = session_selected_frame(session, error);
        if (!frame)
            return FAIL(error, "break needs a location: FILE:LINE, METHOD or METHOD+IL_OFFSET");
        CLEANUP(buffer_deinit) Buffer here = {0};
        name_method(&here, debug_module_metadata(frame->place.module), frame->place.method);
        buffer_format(&here, "+IL_%04x", frame->last_stop);
        uint32_t line = place_line(frame->place).line;
        *text = span_of(line ? arena_format(arena, "%u", line)
                             : arena_string(arena, buffer_span(&here)));
    }
    return session_parse_location(session, *text, location, arena, error);
}

bool command_break(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    CLEANUP(arena_deinit) Arena arena = {0};
    Location location;
    if (!parse_break_location(session, &text, &location, &arena, error))
        return false;
    const Breakpoint *breakpoint =
        breakpoints_add(&session->breakpoints, text, &location, &session->modules, error);
    if (!breakpoint)
        return false;
    view_breakpoint(breakpoint, 0);
    breakpoints_arm(&session->breakpoints);
    return true;
}

bool command_delete(Interpreter *interpreter, Span text, Error *error)
{
    Breakpoints *breakpoints = &interpreter->view.session->breakpoints;
    if (!text.size)
        breakpoints_delete_all(breakpoints);
    for (uint32_t number = 0; text.size;)
        if (!command_parse_number(command_take_word(&text), &number, error) ||
            !breakpoints_delete(breakpoints, number, error))
            return false;
    return true;
}

/* Takes a word as a shell would: quotes and backslashes keep spaces in it. */
static bool take_quoted_word(Cursor *line, Buffer *word, Error *error)
{
    uint8_t quote = 0;
    while (cursor_remaining(line) && (quote || !isspace(cursor_peek(line)))) {
        uint8_t character = cursor_u8(line);
        if (character == '\\' && quote != '\'' && cursor_remaining(line))
            buffer_char(word, cursor_u8(line));
        else if (quote ? character == quote : character == '"' || character == '\'')
            quote = quote ? 0 : character;
        else
            buffer_char(word, character);
    }
    while (isspace(cursor_peek(line)))
        cursor_u8(line);
    return !quote || FAIL(error, "the arguments lack a closing %c", quote);
}

static bool set_arguments(Interpreter *interpreter, Span text, Error *error)
{
    const char **arguments = ARENA_NEW(&interpreter->arena, const char *, text.size + 1);
    size_t count = 0;
    for (Cursor line = cursor_over(text); cursor_remaining(&line);) {
        CLEANUP(buffer_deinit) Buffer word = {0};
        if (!take_quoted_word(&line, &word, error))
            return false;
        arguments[count++] = arena_string(&interpreter->arena, buffer_span(&word));
    }
    interpreter->arguments = arguments;
    return true;
}

bool command_run(Interpreter *interpreter, Span text, Error *error)
{
    interpreter->view.next_listed = (SourceLine){0};
    return (!text.size || set_arguments(interpreter, text, error)) &&
           session_run(interpreter->view.session, interpreter->arguments, error);
}

bool command_continue(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    return session_continue(interpreter->view.session, error);
}

static bool step_repeatedly(Interpreter *interpreter, StepKind kind, Span text, Error *error)
{
    uint32_t count = 1;
    if (!command_parse_number(text, &count, error))
        return false;
    if (!count)
        return true;
    interpreter->extra_steps = count - 1;
    return session_step(interpreter->view.session, kind, error);
}

bool command_step(Interpreter *interpreter, Span text, Error *error)
{
    return step_repeatedly(interpreter, STEP_INTO, text, error);
}

bool command_next(Interpreter *interpreter, Span text, Error *error)
{
    return step_repeatedly(interpreter, STEP_OVER, text, error);
}

bool command_finish(Interpreter *interpreter, Span text, Error *error)
{
    return step_repeatedly(interpreter, STEP_OUT, text, error);
}

bool command_kill(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    if (!session_require_stop(interpreter->view.session, error))
        return false;
    interpreter->view.next_listed = (SourceLine){0};
    session_kill(interpreter->view.session);
    print_line("Program killed.");
    return true;
}
