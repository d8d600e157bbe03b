/* Methods that the runtime itself makes asynchronous, a preview in .NET 10.
 *
 * With that turned on, each method that returns a task has two bodies under one token, one of them
 * a thunk. The runtime crashes when it binds a breakpoint to the thunk. */
#pragma once

#include "debug/modules/place.h"

/* Whether the module has such methods, and so runs only with the preview turned on. */
bool module_needs_runtime_async(const DebugModule *module);

/* Why a breakpoint would crash the runtime, as a clause that ends a sentence; or null. */
const char *runtime_async_obstacle(Place place);
