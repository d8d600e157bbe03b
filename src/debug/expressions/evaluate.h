/* The values of expressions in C#'s syntax. */
#pragma once

#include "debug/values/context.h"

/* The value is unavailable if the expression is right but the runtime cannot give it. */
MUST_CHECK bool evaluate(const Context *context, Span text, Value *value, Error *error);

/* As much of the value as can be told without running or changing anything: at least its type. */
MUST_CHECK bool evaluate_harmlessly(const Context *context, Span text, Value *value, Error *error);

/* The same as `evaluate` for a text of the debugger's own, in which `it` stands for a value. */
MUST_CHECK bool evaluate_on(const Context *context, const Value *it, Span text, Value *value,
                            Error *error);

/* The type that the text names; or null. */
const Type *evaluate_type(const Context *context, Span text);

/* The text is `TARGET = VALUE`, `TARGET += VALUE` or the like, in a frame of any language. */
MUST_CHECK bool evaluate_assignment(const Context *context, Span text, Error *error);

/* Sets a variable, an element or a property, and gives the new value. The text is an expression, or
 * an edit of how the old value is shown. */
MUST_CHECK bool evaluate_into(const Context *context, const Value *target, Span text, Value *value,
                              Error *error);

/* The text, in parentheses if it needs them before a dot or a bracket. */
const char *expression_as_operand(Session *session, Span text);

/* Appends the names that could end the text, without running any code, and returns how many bytes
 * of such a name the text has already. */
size_t evaluate_completions(const Context *context, Span text, Words *words);
