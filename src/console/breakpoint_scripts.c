/* Breakpoints and scripts: the commands that a breakpoint runs, and breakpoints saved as commands.
 */
#include "base/shell_words.h"
#include "console/command.h"
#include "console/output.h"
#include "console/remote.h"
#include "debug/session/breakpoints.h"
#include "os/file.h"

static Breakpoint *last_breakpoint(Session *session)
{
    Breakpoint *last = NULL, *each;
    for (size_t i = 0; (each = session_nth_breakpoint(session, i)); i++)
        last = each->number ? each : last;
    return last;
}

/* `$bpnum` is the last breakpoint, as in gdb, so that a saved script needs no numbers. */
Breakpoint *command_take_breakpoint(Interpreter *interpreter, Span *text, Error *error)
{
    Session *session = interpreter->view.session;
    uint32_t number = 0;
    Span word = command_take_word(text);
    if (span_is(word, "$bpnum")) {
        error_format(error, "there is no breakpoint yet");
        return last_breakpoint(session);
    }
    return (word.size || FAIL(error, "expected a breakpoint's number")) &&
                   command_parse_number(word, &number, error)
               ? session_find_breakpoint(session, number, error)
               : NULL;
}

bool command_commands(Interpreter *interpreter, Span text, Error *error)
{
    text = text.size ? text : SPAN("$bpnum");
    for (Span rest = text; rest.size;)
        if (!command_take_breakpoint(interpreter, &rest, error))
            return false;
    interpreter->recording.breakpoints = arena_string(&interpreter->arena, text);
    interpreter->recording.lines.size = interpreter->recording.depth = 0;
    return true;
}

bool recording_take_line(Interpreter *interpreter, Span line, Error *error)
{
    CommandRecording *recording = &interpreter->recording;
    Span rest = line, word = command_take_word(&rest);
    if (!span_is(line, "end") || recording->depth--) {
        recording->depth += span_is(word, "commands");
        buffer_format(&recording->lines, "%.*s\n", SPAN_ARGS(line));
        return true;
    }
    Span numbers = span_of(recording->breakpoints);
    recording->breakpoints = NULL;
    while (numbers.size) {
        Breakpoint *breakpoint = command_take_breakpoint(interpreter, &numbers, error);
        if (!breakpoint)
            return false;
        breakpoint_set_commands(breakpoint, buffer_span(&recording->lines));
    }
    return true;
}

/* A bare line number was of the file that was current then. */
static void spell_location(Buffer *script, const Breakpoint *breakpoint)
{
    const Location *location = &breakpoint->location;
    if (location->kind == LOCATION_LINE &&
        span_find(span_of(breakpoint->text), ':') == strlen(breakpoint->text))
        buffer_format(script, "\"%.*s\":%u", SPAN_ARGS(location->name), location->number);
    else
        buffer_text(script, breakpoint->text);
}

static void spell_creation(Buffer *script, const Breakpoint *breakpoint)
{
    if (breakpoint->kind != BREAK_AT_CODE) {
        buffer_format(script, "catch %s%s%s\n",
                      breakpoint->kind == BREAK_ON_THROW ? "throw" : "unhandled",
                      *breakpoint->text ? " " : "", breakpoint->text);
        return;
    }
    buffer_text(script, *breakpoint->message       ? "log "
                        : breakpoint->is_temporary ? "tbreak "
                                                   : "break ");
    spell_location(script, breakpoint);
    if (*breakpoint->message)
        buffer_format(script, " \"%s\"", breakpoint->message);
    buffer_char(script, '\n');
}

static void spell_rule(Buffer *script, HitRule rule)
{
    if (rule.step > 1)
        buffer_format(script, "hits $bpnum %%%u\n", rule.step);
    else if (rule.first == rule.last)
        buffer_format(script, "hits $bpnum %u\n", rule.first);
    else if (rule.first > 1)
        buffer_format(script, "hits $bpnum >=%u\n", rule.first);
    else if (rule.last < UINT32_MAX)
        buffer_format(script, "hits $bpnum <=%u\n", rule.last);
}

static void spell_breakpoint(Buffer *script, const Breakpoint *breakpoint)
{
    spell_creation(script, breakpoint);
    if (*breakpoint->condition)
        buffer_format(script, "condition $bpnum %s\n", breakpoint->condition);
    spell_rule(script, breakpoint->rule);
    if (*breakpoint->commands)
        buffer_format(script, "commands\n%send\n", breakpoint->commands);
    if (!breakpoint->is_enabled)
        buffer_text(script, "disable $bpnum\n");
}

static const char *parse_file_name(Interpreter *interpreter, Span text, Error *error)
{
    const char **words = shell_words(&interpreter->arena, text, error);
    return words && ((words[0] && !words[1]) || FAIL(error, "expected the name of one file"))
               ? words[0]
               : NULL;
}

/* A machine address means nothing in another run, so such a breakpoint is left out. */
bool command_save_breakpoints(Interpreter *interpreter, Span text, Error *error)
{
    const char *path = parse_file_name(interpreter, text, error);
    if (!path)
        return false;
    CLEANUP(buffer_deinit) Buffer script = {0};
    const Breakpoint *each;
    size_t count = 0;
    for (size_t i = 0; (each = session_nth_breakpoint(interpreter->view.session, i)); i++) {
        if (each->location.address) {
            print_line("Breakpoint %u is at an address, so it is not saved.", each->number);
        } else if (each->number) {
            spell_breakpoint(&script, each);
            count++;
        }
    }
    if (!count)
        return FAIL(error, "there are no breakpoints to save");
    if (!file_write(path, buffer_span(&script), error))
        return false;
    print_line("Saved %zu breakpoint%s to %s.", count, count == 1 ? "" : "s", path);
    return true;
}

bool command_source(Interpreter *interpreter, Span text, Error *error)
{
    interpreter->script = parse_file_name(interpreter, text, error);
    return interpreter->script;
}
