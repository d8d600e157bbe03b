/* Dates, times and GUIDs from their fields, for a thread that cannot run their ToString. */
#pragma once

#include "debug/values/value.h"

/* Appends the value in a form that depends on no culture. Fails if it is of another type. */
MUST_CHECK bool value_spell_invariant(Session *session, Buffer *text, const Value *value);
