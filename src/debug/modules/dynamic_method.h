/* A DynamicMethod belongs to no module and has no metadata. So that its frames can be shown like
 * any other, each gets a module of its own, which is made from what its object holds. The runtime
 * does not know these modules, and they are not among the session's. */
#pragma once

#include "debug/session/session.h"

/* For the DynamicMethod object at an address. Gives null if it cannot be read. The module lasts as
 * long as the process. */
DebugModule *dynamic_method_module(Session *session, uint64_t address);

void dynamic_methods_forget(Session *session);
