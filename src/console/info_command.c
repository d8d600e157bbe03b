/* `info`, and those of its subjects that belong to no other command. */
#include "console/command.h"
#include "console/console.h"

static bool info_returned(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    if (!session_require_stop(interpreter->view.session, error))
        return false;
    if (!view_returned(&interpreter->view))
        print_line("No call returned a value in the last step.");
    return true;
}

void console_list_processes(void)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) AttachableProcesses candidates = {0};
    debugger_list_attachable(&arena, &candidates);
    VECTOR_EACH (candidate, &candidates)
        print_line("%-7u %s", candidate->id, candidate->command);
}

static bool info_processes(Interpreter *interpreter, Span text, Error *error)
{
    (void)interpreter;
    (void)text;
    (void)error;
    console_list_processes();
    return true;
}

const Subcommand info_subjects[] = {
    {"locals", "", info_locals, IN_WORKER},
    {"args", "", info_arguments, IN_WORKER},
    {"breakpoints", "", info_breakpoints, IN_WORKER},
    {"threads", "", info_threads, IN_WORKER},
    {"modules", "[--native]", info_modules, IN_WORKER},
    {"returned", "", info_returned, IN_WORKER},
    {"processes", "", info_processes, IN_ILK},
    {"stack", "", info_stack, IN_WORKER},
    {"registers", "[NAME...]", info_registers, IN_WORKER},
    {"address", "ADDRESS|METHOD", info_address, IN_WORKER},
    {"inferiors", "", info_inferiors, IN_ILK},
    {"tasks", "[-all]", info_tasks, IN_WORKER},
    {"locks", "", info_locks, IN_WORKER},
    {"display", "", info_displays, IN_ILK},
    {0},
};

const Subcommand *info_take_subject(Span *text)
{
    Span word = command_take_word(text);
    for (const Subcommand *subject = info_subjects; subject->name && word.size; subject++)
        if (span_starts_with(span_of(subject->name), word))
            return subject;
    return NULL;
}

bool command_info(Interpreter *interpreter, Span text, Error *error)
{
    const Subcommand *found = info_take_subject(&text);
    if (found)
        return text.size && !*found->arguments
                   ? FAIL(error, "info %s takes no arguments", found->name)
                   : found->execute(interpreter, text, error);
    CLEANUP(buffer_deinit) Buffer choices = {0};
    for (const Subcommand *subject = info_subjects; subject->name; subject++)
        buffer_format(&choices, "%s'info %s'",
                      !choices.size     ? ""
                      : subject[1].name ? ", "
                                        : " or ",
                      subject->name);
    return FAIL(error, "expected %s", buffer_string(&choices));
}
