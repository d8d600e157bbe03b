/* Having a thread of a stopped process run some of the program's code, one call at a time. */
#pragma once

#include "target/cordebug/value.h"

typedef enum ClrCallKind {
    CLR_CALL_METHOD,
    CLR_CALL_CONSTRUCTOR, /* On a new object. */
    CLR_CALL_NEW_BLANK,   /* A zeroed object or box. */
    CLR_CALL_NEW_STRING,
} ClrCallKind;

typedef struct ClrCall {
    ClrCallKind kind;
    ClrModule *module;
    Token token;             /* Of the method; or for a blank object, of the type. */
    ClrTypes type_arguments; /* The type's, and then the method's. */
    ClrValues arguments;     /* `this` comes first. */
    Span units;              /* Of the string. */
} ClrCall;

/* An argument that is nowhere in the process: a primitive, or for ELEMENT_CLASS a null. */
ClrValue *clr_literal(ClrProcess *process, ClrThreadId thread, ElementType element, uint64_t bits);

/* The call happens once the process continues, with the other threads held, and ends with
 * CLR_EVENT_CALL_RETURNED or CLR_EVENT_CALL_THREW. */
MUST_CHECK bool clr_call_begin(ClrProcess *process, ClrThreadId thread, const ClrCall *call,
                               Error *error);

/* Whether the thread is asleep in the kernel, perhaps waiting for one that is held. */
bool clr_call_is_blocked(const ClrProcess *process, ClrThreadId thread);

/* These four need the process to stand still. The runtime ends a call by throwing an exception in
 * it, which it cannot do in a wait or in a `finally` block. */
void clr_call_release_others(ClrProcess *process);
void clr_call_hold_all(ClrProcess *process);
void clr_call_hold_thread(ClrProcess *process, ClrThreadId thread);
void clr_call_abort(ClrProcess *process);

/* Has the runtime take note that it is no longer interrupting the thread. */
void clr_call_settle_thread(const ClrProcess *process, ClrThreadId thread);

/* Lets the other threads go again. Gives what the call returned or threw, or null. */
ClrValue *clr_call_end(ClrProcess *process);
