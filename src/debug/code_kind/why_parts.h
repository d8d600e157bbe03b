/* The two questions that `why` answers, each of which has a file. */
#pragma once

#include "debug/code_kind/code_kind.h"
#include "debug/code_kind/switches.h"

typedef struct Explanation {
    Session *session;
    Place subject;               /* With method 0, all of a module. */
    const char *name;            /* The method's name. */
    const char *file, *assembly; /* The module's file and assembly names. */
    CodeKind kind;               /* Zeroed for a module, and for a method that has no code yet. */
    bool is_exact, is_deoptimised;
    bool is_precompiled; /* Or will be, once it runs. */
    Buffer reasons;
    Buffer changes; /* The advice that is being gathered. */
    Buffer advice;
} Explanation;

/* `because` adds a reason, given as a sentence without its full stop. `change` adds advice, given
 * as a phrase that follows "To get …, ". */
void because(Explanation *explanation, const char *format, ...) PRINTF_LIKE(2);
void change(Explanation *explanation, const char *format, ...) PRINTF_LIKE(2);

/* Makes a sentence of the changes so far, if there are any. */
void advise(Explanation *explanation, const char *wanted);

/* Gives the switch's setting as a reason, and advises removing it. */
void blame_switch(Explanation *explanation, const Switch *culprit, const char *effect);

void explain_origin(Explanation *explanation);
void explain_optimisation(Explanation *explanation);
