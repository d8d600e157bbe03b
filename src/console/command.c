#include "console/command.h"

#include "base/text.h"
#include "base/unicode.h"
#include "console/remote.h"

typedef enum Completion {
    COMPLETE_NOTHING,
    COMPLETE_COMMAND_NAME,
    COMPLETE_LOCATION,
    COMPLETE_EXPRESSION,
    COMPLETE_SUBJECT,
    COMPLETE_SETTING,
} Completion;

typedef struct Command {
    const char *name, *short_name, *arguments;
    Executor executor;
    Completion completion;
    bool repeats;
    const char *summary;
    bool (*execute)(Interpreter *interpreter, Span text, Error *error);
} Command;

static const Command commands[] = {
#define COMMAND(id, name, short_name, executor, arguments, completion, ...) \
    {name, short_name, arguments, IN_##executor, COMPLETE_##completion, __VA_ARGS__, command_##id},
#include "console/commands.def"
};

void interpreter_deinit(Interpreter *interpreter)
{
    vector_deinit(&interpreter->environment);
    vector_deinit(&interpreter->scripts);
    buffer_deinit(&interpreter->last_reply);
    buffer_deinit(&interpreter->expanded);
    buffer_deinit(&interpreter->recording.lines);
    buffer_deinit(&interpreter->stop_commands);
    vector_deinit(&interpreter->displays);
    arena_deinit(&interpreter->arena);
}

Span command_take_word(Span *text)
{
    Span word = {text->data, 0};
    while (word.size < text->size && !isspace(span_at(*text, word.size)))
        word.size++;
    *text = span_trim(span_skip(*text, word.size));
    return word;
}

bool command_parse_number(Span text, uint32_t *number, Error *error)
{
    return !text.size || parse_number(text, 10, number) ||
           FAIL(error, "expected a number, not '%.*s'", SPAN_ARGS(text));
}

static const Command *find_command(Span word, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (word.size && span_is(word, commands[i].short_name))
            return &commands[i];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (span_starts_with(span_of(commands[i].name), word))
            return &commands[i];
    error_format(error, "unknown command '%.*s'; try 'help'", SPAN_ARGS(word));
    return NULL;
}

/* As in gdb, a format may follow the name without a space, and with one `x` examines memory. */
static const Command *take_command(Span *line, Error *error)
{
    Span rest = *line, word = command_take_word(&rest);
    word.size = span_find(word, '/') ? span_find(word, '/') : word.size;
    *line = span_trim(span_skip(*line, word.size));
    return find_command(span_is(word, "x") && span_at(*line, 0) == '/' ? SPAN("examine") : word,
                        error);
}

static Executor executor_of(const Command *command, Span text)
{
    if (command->executor != IN_SUBCOMMAND)
        return command->executor;
    const Subcommand *subcommand = command->completion == COMPLETE_SUBJECT
                                       ? info_take_subject(&text)
                                       : set_take_setting(&text);
    return subcommand ? subcommand->executor : IN_WORKER;
}

bool command_execute(Interpreter *interpreter, Span line, Error *error)
{
    CLEANUP(buffer_deinit) Buffer plain = {0};
    text_add_with_plain_spaces(&plain, line);
    line = span_trim(buffer_span(&plain));
    interpreter->repeat = NULL;
    interpreter->extra_steps = 0;
    if (!line.size || line.data[0] == '#')
        return true;
    if (!utf8_valid(line) || span_find(line, 0) < line.size)
        return FAIL(error, "the command is not UTF-8");
    if (interpreter->recording.breakpoints)
        return recording_take_line(interpreter, line, error);
    const Span whole = line;
    const Command *command = take_command(&line, error);
    if (!command)
        return false;
    Executor executor = executor_of(command, line);
    if (executor == IN_ILK && !interpreter->debugger)
        return FAIL(error, "that command is not about one thread");
    if (executor == IN_WORKER && interpreter->debugger &&
        debugger_selected(interpreter->debugger).number)
        return remote_execute(interpreter, whole, error);
    if (line.size && !*command->arguments)
        return FAIL(error, "%s takes no arguments", command->name);
    interpreter->repeat = command->repeats ? command->name : NULL;
    return command->execute(interpreter, line, error);
}

static void offer(Words *words, const char *word, Span start)
{
    if (span_starts_with(span_of(word), start))
        VECTOR_PUSH(words, span_of(word));
}

static const Subcommand *subcommands_of(const Command *command)
{
    return command->completion == COMPLETE_SUBJECT   ? info_subjects
           : command->completion == COMPLETE_SETTING ? set_settings
                                                     : NULL;
}

static size_t complete_expression(Session *session, Span text, Words *words)
{
    Context context = context_of_frame(session, session_selected_frame(session));
    return session_state(session) == SESSION_STOPPED ? evaluate_completions(&context, text, words)
                                                     : 0;
}

size_t command_complete(Interpreter *interpreter, Span line, Words *words)
{
    Session *session = interpreter->view.session;
    Span start =
        span_skip(line, span_find(line, ' ') < line.size ? span_find_last(line, ' ') + 1 : 0);
    Span before = span_trim(span_make(line.data, line.size - start.size));
    Error ignored;
    const Command *command =
        before.size ? find_command(command_take_word(&before), &ignored) : NULL;
    if (!command || command->completion == COMPLETE_COMMAND_NAME) {
        for (size_t i = 0; i < COUNT_OF(commands); i++)
            offer(words, commands[i].name, start);
        return start.size;
    }
    for (const Subcommand *each = subcommands_of(command); each && each->name && !before.size;
         each++)
        offer(words, each->name, start);
    if (words->count || command->completion == COMPLETE_NOTHING ||
        command->completion == COMPLETE_SUBJECT)
        return start.size;
    if (command->completion != COMPLETE_LOCATION || before.size)
        return complete_expression(session, line, words);
    session_complete_location(session, start, words);
    return start.size;
}

static void print_summary(const Command *command)
{
    int width = 34 - (int)strlen(command->name);
    print_line("%s %-*s%-7s%s", command->name, width, command->arguments, command->short_name,
               command->summary);
}

bool command_help(Interpreter *interpreter, Span text, Error *error)
{
    (void)interpreter;
    if (text.size) {
        const Command *command = find_command(text, error);
        if (!command)
            return false;
        print_summary(command);
        for (const Subcommand *each = subcommands_of(command); each && each->name; each++)
            print_line("    %s %s%s%s", command->name, each->name, *each->arguments ? " " : "",
                       each->arguments);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        print_summary(&commands[i]);
    return true;
}

bool command_quit(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    (void)error;
    interpreter->wants_quit = true;
    return true;
}
