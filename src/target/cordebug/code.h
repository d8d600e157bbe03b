/* The modules of a stopped process, and breakpoints in their methods. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "format/metadata/schema.h"
#include "target/cordebug/handles.h"

typedef enum ModuleOrigin {
    MODULE_FROM_FILE,
    MODULE_FROM_MEMORY, /* It was loaded from bytes, or from within a single-file app. */
    MODULE_EMITTED,     /* It has no image, and gains types as the program runs. */
} ModuleOrigin;

ModuleOrigin clr_module_origin(ClrModule *module);

/* Appends the path of the module's file; or, if it has none, whatever the runtime calls it. */
void clr_module_path(ClrModule *module, Buffer *path);

/* Where its image lies; empty if it has none. */
ClrRange clr_module_range(ClrModule *module);

/* Appends the image of a module that was loaded from bytes. */
MUST_CHECK bool clr_module_read_image(ClrProcess *process, ClrModule *module, Buffer *image);

/* Append what an emitted module has so far: its metadata, in which the methods' addresses mean
 * nothing; and the bytes from a method's header on, which may reach beyond its body. */
MUST_CHECK bool clr_module_read_metadata(ClrModule *module, Buffer *metadata);
MUST_CHECK bool clr_module_read_body(ClrProcess *process, ClrModule *module, Token method,
                                     Buffer *body);

/* Has the JIT compile the module without optimising. The runtime allows that only during the event
 * that reports the module, and not after an attach. */
MUST_CHECK bool clr_module_make_debuggable(ClrModule *module);

/* Whether that, or its DebuggableAttribute, keeps the JIT from optimising it. */
bool clr_module_is_debuggable(ClrModule *module);

/* From their next calls on, the method and all that have inlined it run debuggable code, compiled
 * from their own IL. That lasts for the life of the process. */
MUST_CHECK bool clr_method_deoptimize(ClrModule *module, Token method, Error *error);
bool clr_method_is_deoptimized(ClrModule *module, Token method);

/* Lets steps that keep to the user's code stop in the module. That fails if it is optimised. */
MUST_CHECK bool clr_module_mark_as_user_code(ClrModule *module);

/* Makes an exception to that. */
void clr_method_mark_as_foreign(ClrModule *module, Token method);

/* Gives null on a failure. In a method that is not compiled yet, a bad offset fails only later,
 * with CLR_EVENT_BREAKPOINT_REFUSED. */
ClrBreakpoint *clr_breakpoint_create(ClrModule *module, Token method, uint32_t offset,
                                     Error *error);

/* One that is hit when the call at `offset` in the frame's code has returned; or null. */
ClrBreakpoint *clr_breakpoint_after_call(const ClrFrame *frame, uint32_t offset);

/* One at a machine instruction. These give null unless that is in the frame's code; or in the one
 * version of the method's code that the debugging library has in mind. */
ClrBreakpoint *clr_breakpoint_in_frame(const ClrFrame *frame, uint64_t address);
ClrBreakpoint *clr_breakpoint_in_method(ClrModule *module, Token method, uint64_t address);

/* Accepts null. */
void clr_breakpoint_destroy(ClrBreakpoint *breakpoint);
