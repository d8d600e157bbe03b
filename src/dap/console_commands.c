/* The prompt's commands that an editor's debug console takes too, since the protocol has no request
 * for them. */
#include "dap/adapter.h"
#include "debug/code_kind/why.h"
#include "debug/modules/decompiling.h"
#include "debug/rewriting/deoptimizing.h"
#include "debug/session/execution.h"
#include "debug/session/freezing.h"
#include "debug/tasks/locks.h"
#include "debug/tasks/pending.h"

static const struct {
    const char *name;
    SessionCommand *command;
} commands[] = {
    {"why ", session_explain},
    {"deoptimize ", session_deoptimize},
    {"decompile ", session_decompile},
    {"freeze ", session_freeze},
    {"thaw ", session_thaw},
    {"info tasks", session_report_tasks},
    {"info locks", session_report_locks},
};

/* No expression is a name, a space and another name or a number, except with these words. */
static bool continues_expression(Span rest)
{
    Span word = span_split(&rest, ' ');
    return !isalnum(span_at(word, 0)) || span_is(word, "is") || span_is(word, "as") ||
           span_is(word, "switch") || span_is(word, "with");
}

SessionCommand *console_command_take(Span *text)
{
    Span second_word = *text;
    span_split(&second_word, ' ');
    for (size_t i = 0; i < COUNT_OF(commands) && !continues_expression(span_trim(second_word)); i++)
        if (span_take(text, span_of(commands[i].name))) {
            *text = span_trim(*text);
            return commands[i].command;
        }
    return NULL;
}

bool console_command_answer(Adapter *adapter, SessionCommand *command, Span subject, json_t *body,
                            Error *error)
{
    HOLD_UNTIL_SCOPE_ENDS(adapter->session);
    CLEANUP(buffer_deinit) Buffer lines = {0};
    if (!command(adapter->session, subject, &lines, error))
        return false;
    if (command == session_decompile && adapter->client_takes_invalidation)
        send_event(adapter, "invalidated", json_pack("{s:[s]}", "areas", "stacks"));
    json_put_text(body, "result", span_trim(buffer_span(&lines)));
    json_put_number(body, "variablesReference", 0);
    return true;
}
