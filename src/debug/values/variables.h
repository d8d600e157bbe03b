/* A frame's variables as its source has them: those that are in scope, under their own names, even
 * where the compiler moved them into a closure or a state machine. Where the source is IL, or there
 * is none, they are simply the method's slots. */
#pragma once

#include "debug/modules/slots.h"
#include "debug/values/value.h"

typedef struct Variable {
    Span name;
    Value value; /* Until variable_value has read it, only its variable and declared type. */
    bool is_argument;
    const Frame *frame;
    unsigned distance; /* How many closures lie between the method's own variables and this one. */
} Variable;

/* Valid until the program runs again. */
typedef struct Variables {
    VECTOR(Variable) all;   /* A later variable hides an earlier one of the same name. */
    VECTOR(Value) closures; /* And state machines: the objects in which variables were found. */
    Slots slots;
    Generics generics; /* The frame's. */
    TypeList local_types;
    Span *local_signatures;
} Variables;

void variables_init(Variables *variables, Session *session, const Frame *frame);
void variables_deinit(Variables *variables);

/* Adds the parameters of the type's primary constructor, which are fields of `this`. */
void variables_add_primary(Variables *variables, Session *session, const Frame *frame);

/* Null if there is none of that name. */
const Variable *variables_find(const Variables *variables, Span name);

Value variable_value(Session *session, const Variable *variable);

/* A local by its slot number, even if it is not in the source. */
Value variables_local(const Variables *variables, Session *session, const Frame *frame,
                      uint32_t index);
