/* A frame's variables as its source has them: those that are in scope, under their own names, even
 * where the compiler moved them into a closure or a state machine. Where the source is IL, or there
 * is none, they are simply the method's slots. */
#pragma once

#include "debug/session.h"
#include "debug/slots.h"

typedef struct Variable {
    Span name;
    ClrValue *value; /* Null if the runtime cannot give it. */
    bool is_argument;
} Variable;

/* Valid until the program runs again. */
typedef struct Variables {
    VECTOR(Variable) all; /* Of two with one name, the later hides the earlier. */
    Slots slots;
} Variables;

void variables_init(Variables *variables, const Session *session, const Frame *frame);
void variables_deinit(Variables *variables);

/* Null if there is none of that name. */
const Variable *variables_find(const Variables *variables, Span name);
