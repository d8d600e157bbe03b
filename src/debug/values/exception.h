/* Exceptions as text. */
#pragma once

#include "debug/values/context.h"

/* The value of the Message property. The result is not a string if that cannot be evaluated. */
Value exception_message(const Context *context, const Value *exception);

/* Appends `Type: message`. */
void exception_spell(Session *session, Buffer *text, const Value *exception);

/* Fills in an error which says that a call threw the exception, and returns false. */
bool exception_fail(const Context *context, const Value *exception, Error *error);
