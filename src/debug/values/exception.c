#include "debug/values/exception.h"

#include "debug/values/simulation.h"
#include "debug/values/type_text.h"

enum {
    DEEPEST_FAILURE = 4, /* A Message can throw an exception whose Message does so too. */
    LONGEST_MESSAGE = 1 << 16,
};

Value exception_message(const Context *context, const Value *exception)
{
    Session *session = context->session;
    Context inner = *context;
    MethodInstance getter;
    Error ignored;
    if (!method_find(session, type_find_base(session, exception->type, "System", "Exception"),
                     "get_Message", "", &getter, &ignored))
        return (Value){0};
    Value message = {0};
    return ++inner.depth <= DEEPEST_FAILURE &&
                   simulate_call(&inner, &getter, exception, NULL, &message, &ignored)
               ? message
               : (Value){0};
}

static void spell(const Context *context, Buffer *text, const Value *exception)
{
    type_spell(text, exception->type, false);
    Value message = exception_message(context, exception);
    if (message.kind != VALUE_STRING)
        return;
    bool is_cut = message.length > LONGEST_MESSAGE;
    message.length = MINIMUM(message.length, LONGEST_MESSAGE);
    buffer_text(text, ": ");
    value_append_string(text, &message);
    buffer_text(text, is_cut ? "..." : "");
}

void exception_spell(Session *session, Buffer *text, const Value *exception)
{
    Context context = context_of_frame(session, NULL);
    spell(&context, text, exception);
}

bool exception_fail(const Context *context, const Value *exception, Error *error)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    spell(context, &text, exception);
    return FAIL(error, "the program threw %s", buffer_string(&text));
}
