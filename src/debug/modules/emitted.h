/* A dynamic (Reflection.Emit) module has metadata and method bodies, but no PE image. This builds
 * an image, so that the module can be read, shown and saved like any other. */
#pragma once

#include "debug/modules/module.h"

/* Writes what has been emitted so far to an empty buffer. Rows keep their numbers. */
MUST_CHECK bool emitted_module_image(DebugModule *module, Target *target, Buffer *image,
                                     Error *error);

/* A method that has no metadata. The tokens in its code mean nothing in its image. */
typedef struct LoneMethod {
    Guid build;
    Span name, code;
    VECTOR(Span) parameter_types; /* As text. */
} LoneMethod;

/* Appends an image that has this one method. */
MUST_CHECK bool lone_method_image(const LoneMethod *method, Buffer *image, Error *error);
