/* Func-eval: having a thread of a stopped process run the program's code, one call at a time. */
#pragma once

#include "target/value.h"

typedef enum TargetCallKind {
    TARGET_CALL_METHOD,
    TARGET_CALL_CONSTRUCTOR, /* On a new object. */
    TARGET_CALL_NEW_BLANK,   /* A zeroed object or box. */
    TARGET_CALL_NEW_STRING,
} TargetCallKind;

typedef struct TargetCall {
    TargetCallKind kind;
    TargetModule *module;
    Token token;                /* Of the method; or for a blank object, of the type. */
    TargetTypes type_arguments; /* The type's, and then the method's. */
    TargetValues arguments;     /* `this` comes first. */
    Span units;                 /* Of the string. */
} TargetCall;

/* An argument that has no storage in the process: a primitive, or null for ELEMENT_CLASS. */
TargetValue *target_literal(Target *target, ThreadId thread, ElementType element, uint64_t bits);

/* The call happens once the process continues, with the other threads held, and ends with
 * TARGET_EVENT_CALL_RETURNED or TARGET_EVENT_CALL_THREW. */
MUST_CHECK bool target_call_begin(Target *target, ThreadId thread, const TargetCall *call,
                                  Error *error);

/* Whether the thread is asleep in the kernel, perhaps waiting for a held thread. */
bool target_call_is_blocked(const Target *target, ThreadId thread);

/* These four need a stopped process. The runtime aborts a call by throwing an exception in it,
 * which it cannot do in a wait or in a `finally` block. */
void target_call_release_others(Target *target);
void target_call_hold_all(Target *target);
void target_call_hold_thread(Target *target, ThreadId thread);
void target_call_abort(Target *target);

/* Has the runtime take note that it is no longer interrupting the thread. */
void target_call_settle_thread(const Target *target, ThreadId thread);

/* Lets the other threads go again. Gives what the call returned or threw, or null. */
TargetValue *target_call_end(Target *target);
