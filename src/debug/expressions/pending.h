/* The expressions that have no type until they are converted to one: lambdas, methods' names,
 * collection expressions, `default`, `new()`, `throw` and `out var`. The Value of one has only its
 * `pending`. */
#pragma once

#include "debug/values/context.h"
#include "debug/values/value.h"

typedef struct Pending Pending;

bool pending_converts(Pending *pending, const Type *to);

/* Makes the value. pending_settle gives it the type that it has by itself, if it has one. */
MUST_CHECK bool pending_realise(const Context *context, Value *value, const Type *to, Error *error);
MUST_CHECK bool pending_settle(const Context *context, Value *value, Error *error);

/* As conversion_compare. */
int pending_compare(Pending *pending, const Type *a, const Type *b);

/* Why a lambda's body was last refused; or null. */
const char *pending_problem(const Pending *pending);
const char *pending_description(const Pending *pending);
bool pending_is_declaration(const Pending *pending);

/* Type inference. `learn` is told that a type in the parameter's is matched by a known one. */
typedef struct Inference {
    Session *session;
    TypeList inferred; /* Null where nothing is known yet. */
    void (*learn)(Session *session, const Type *wanted, const Type *given, TypeList inferred);
} Inference;

/* Returns false if it needs types that are not inferred yet. */
bool pending_infer(Pending *pending, const Type *parameter, const Inference *inference);
