/* The modules of a stopped process, and breakpoints in their methods. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "format/metadata/schema.h"
#include "target/handles.h"

typedef enum ModuleOrigin {
    MODULE_FROM_FILE,
    MODULE_FROM_MEMORY, /* It was loaded from bytes, or from within a single-file app. */
    MODULE_EMITTED,     /* It has no image, and gains types as the program runs. */
} ModuleOrigin;

ModuleOrigin target_module_origin(TargetModule *module);

/* Appends the path of the module's file; or, if it has none, whatever the runtime calls it. */
void target_module_path(TargetModule *module, Buffer *path);

/* Where its image lies; empty if it has none. */
AddressRange target_module_range(TargetModule *module);

/* Appends the image of a module that was loaded from bytes. */
MUST_CHECK bool target_module_read_image(Target *target, TargetModule *module, Buffer *image);

/* The debugging library copies a module's metadata when it first needs that, which takes a while
 * for a large one. This has it do so now, even while the program runs. */
void target_module_prefetch(TargetModule *module);

/* For a dynamic module. target_module_read_metadata appends the metadata so far, in which the
 * methods' RVAs mean nothing. target_module_read_body appends the bytes from a method's header on,
 * which may reach beyond its body. */
MUST_CHECK bool target_module_read_metadata(TargetModule *module, Buffer *metadata);
MUST_CHECK bool target_module_read_body(Target *target, TargetModule *module, Token method,
                                        Buffer *body);

/* Has the JIT compile the module without optimising. The runtime allows that only during the event
 * that reports the module, and not after an attach. */
MUST_CHECK bool target_module_make_debuggable(TargetModule *module);

/* Whether target_module_make_debuggable or a DebuggableAttribute has turned off optimisation. */
bool target_module_is_debuggable(TargetModule *module);

/* From their next calls on, the method and all that have inlined it run debuggable code, compiled
 * from their own IL. That lasts for the life of the process. */
MUST_CHECK bool target_method_deoptimize(TargetModule *module, Token method, Error *error);
bool target_method_is_deoptimized(TargetModule *module, Token method);

/* Marks the module for Just My Code, so that such steps stop in it. Fails if it is optimised. */
MUST_CHECK bool target_module_mark_as_user_code(TargetModule *module);

/* Excludes one method from a module that is marked as user code. */
void target_method_mark_as_foreign(TargetModule *module, Token method);

/* Gives null on a failure. In a method that is not compiled yet, a bad offset fails only later,
 * with TARGET_EVENT_BREAKPOINT_REFUSED. */
TargetBreakpoint *target_breakpoint_create(TargetModule *module, Token method, uint32_t offset,
                                           Error *error);

/* A breakpoint that is hit when the call at `offset` in the frame's code has returned; or null.
 * The code must be debuggable, since only then does the runtime know where its calls are. */
TargetBreakpoint *target_breakpoint_after_call(const TargetFrame *frame, uint32_t offset);

/* Breakpoints at a machine instruction. These return null unless the address is in the frame's
 * code, or in the one native code version of the method that the debugging library can reach. */
TargetBreakpoint *target_breakpoint_in_frame(const TargetFrame *frame, uint64_t address);
TargetBreakpoint *target_breakpoint_in_method(TargetModule *module, Token method, uint64_t address);

/* The same for the start of an IL instruction. Other versions of the method's code do not hit it.
 */
TargetBreakpoint *target_breakpoint_at_offset(const TargetFrame *frame, uint32_t il_offset);

/* Accepts null. */
void target_breakpoint_destroy(TargetBreakpoint *breakpoint);
