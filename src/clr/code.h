/* The modules of a stopped process, and breakpoints in their methods. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "clr/handles.h"
#include "metadata/schema.h"

/* Appends the path of the module's file; or, if it has none, whatever the runtime calls it. */
void clr_module_path(ClrModule *module, Buffer *path);
bool clr_module_has_file(ClrModule *module);

/* Appends the image of a module that was loaded from bytes. One that is emitted has none. */
MUST_CHECK bool clr_module_read_image(ClrProcess *process, ClrModule *module, Buffer *image);

/* Has the JIT compile the module without optimising, and lets steps that keep to the user's code
 * stop in it. The runtime allows that only during the event that reports the module. */
void clr_module_make_debuggable(ClrModule *module);

/* Gives null on a failure. In a method that is not compiled yet, a bad offset fails only later,
 * with CLR_EVENT_BREAKPOINT_REFUSED. */
ClrBreakpoint *clr_breakpoint_create(ClrModule *module, Token method, uint32_t offset,
                                     Error *error);

/* Accepts null. */
void clr_breakpoint_destroy(ClrBreakpoint *breakpoint);
