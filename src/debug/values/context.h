/* Where an expression is evaluated or a value is shown, and whether that may run the program. */
#pragma once

#include "debug/values/value.h"
#include "os/wait.h"

typedef enum CallPolicy {
    CALLS_NONE,
    CALLS_TO_SHOW, /* Implicit calls, which are only interpreted: see simulation.h. */
    CALLS_ASKED,
} CallPolicy;

typedef struct Context {
    Session *session;
    const Frame *frame; /* Gives names their meaning, unless there is a `self`. It may be null. */
    const Value *self;  /* The object whose DebuggerDisplay is being evaluated. */
    CallPolicy calls;
    bool always_calculates; /* Whatever Settings.calls_to_show says. */
    bool never_assigns;     /* As for a condition, a message and a hover. */
    bool is_checked;        /* Within C#'s `checked`. */
    bool only_types;        /* An expression's type is wanted. Only constants need have values. */
    /* With `only_types`; see expressions/compile/emitter.h. */
    struct Emitter *emitter;
    const struct Context *real; /* For the calls that finding a type may need. */
    bool *needs_compiling;      /* Optional. It is set where only compiled code would do. */
    Deadline deadline;
    unsigned depth; /* Of DebuggerDisplay within DebuggerDisplay. */
} Context;

/* Starts the time limit of one evaluation. */
Context context_of_frame(Session *session, const Frame *frame);

/* Whether properties, ToString and proxies are evaluated to show a value. */
bool context_shows_by_calls(const Context *context);

static inline const Context *context_real(const Context *context)
{
    return context->real ? context->real : context;
}

static inline void context_note_compiling(const Context *context)
{
    if (context->needs_compiling)
        *context->needs_compiling = true;
}

/* A copy of the context whose call policy is at most `calls`. */
static inline Context context_limited(const Context *context, CallPolicy calls)
{
    Context limited = *context;
    limited.calls = MINIMUM(context->calls, calls);
    return limited;
}
