/* Lazy sequences, which have items only once the program's code has enumerated them. */
#pragma once

#include "debug/values/context.h"

bool value_is_sequence(Session *session, const Value *value);

/* Whether it is one of LINQ's iterators, or a compiler's, whose fields say little. */
bool value_is_query(Session *session, const Value *value);

/* Gives an array. A sequence may never end, so one that is very long is cut, with a notice. */
MUST_CHECK bool sequence_results(const Context *context, const Value *sequence, Value *results,
                                 Error *error);
