/* Control flow that is written once for all three ways of evaluating.
 *
 * With values, a branch is taken or not. With only types, every branch is taken, and an Emitter
 * gets the jumps that will choose among them. */
#pragma once

#include "debug/values/context.h"
#include "debug/values/value.h"

typedef struct Fork {
    const char *end;
} Fork;

/* Whether to evaluate the part that depends on the truth being `wanted`. fork_end follows that. */
bool fork_if(const Context *context, const Value *truth, bool wanted, Fork *fork);
void fork_end(const Context *context, const Fork *fork);

/* A result that any of several branches may give. In compiled code it starts as the default. */
Value join_begin(const Context *context, const Type *type);
void join_put(const Context *context, Value *join, Value value);

/* Tests of which all must hold. The first that fails ends them. */
typedef struct Tests {
    Value holds;
    const char *end;
} Tests;

Tests tests_begin(const Context *context);

/* Both return whether to go on. */
bool tests_pass(const Context *context, Tests *tests, Value truth);
bool tests_go_on(const Context *context, const Tests *tests);

Value tests_end(const Context *context, Tests *tests);
