/* The variables that the user declares in the debugger. They last as long as the process. */
#pragma once

#include "debug/values/context.h"
#include "debug/values/value.h"

typedef struct ScratchVariable ScratchVariable;
typedef VECTOR(ScratchVariable *) ScratchVariables;

void scratch_deinit(ScratchVariables *variables);

MUST_CHECK bool scratch_get(Session *session, Span name, Value *value);

/* A struct or an enum has to be boxed, which takes a call. */
MUST_CHECK bool scratch_set(const Context *context, Span name, const Value *value, Error *error);
