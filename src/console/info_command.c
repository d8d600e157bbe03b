/* `info`, and those of its subjects that belong to no other command. */
#include "console/command.h"
#include "console/console.h"
#include "target/cordebug/lifetime.h"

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
    CLEANUP(vector_deinit) ClrCandidates candidates = {0};
    clr_list_candidates(&arena, &candidates);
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
    {"locals", "", info_locals},
    {"args", "", info_arguments},
    {"breakpoints", "", info_breakpoints},
    {"threads", "", info_threads},
    {"modules", "[--native]", info_modules},
    {"returned", "", info_returned},
    {"processes", "", info_processes},
    {"stack", "", info_stack},
    {"registers", "[NAME...]", info_registers},
    {"address", "ADDRESS|METHOD", info_address},
    {0},
};

bool command_info(Interpreter *interpreter, Span text, Error *error)
{
    Span word = command_take_word(&text);
    CLEANUP(buffer_deinit) Buffer choices = {0};
    for (const Subcommand *subject = info_subjects; subject->name; subject++) {
        if (word.size && span_starts_with(span_of(subject->name), word))
            return text.size && !*subject->arguments
                       ? FAIL(error, "info %s takes no arguments", subject->name)
                       : subject->execute(interpreter, text, error);
        buffer_format(&choices, "%s'info %s'",
                      !choices.size     ? ""
                      : subject[1].name ? ", "
                                        : " or ",
                      subject->name);
    }
    return FAIL(error, "expected %s", buffer_string(&choices));
}
