/* Finding the objects of some types in the heap. */
#pragma once

#include "debug/values/value.h"

/* `is_wanted` is asked once for each type. Fails if the user interrupts the walk. */
MUST_CHECK bool session_visit_instances(Session *session,
                                        bool (*is_wanted)(Session *, const Type *),
                                        void (*visit)(void *context, const Value *object),
                                        void *context, Error *error);
