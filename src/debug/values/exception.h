/* Exceptions as text. */
#pragma once

#include "debug/values/context.h"

/* What the property Message gives. It is no string if that cannot be worked out. */
Value exception_message(const Context *context, const Value *exception);

/* Appends `Type: message`. */
void exception_spell(Session *session, Buffer *text, const Value *exception);

/* Says that a call threw the exception, and returns false. */
bool exception_fail(const Context *context, const Value *exception, Error *error);
