/* Finding a frame's locals, whether it runs the method's own code or rewritten code. */
#pragma once

#include "debug/values/value.h"

/* The type arguments of the frame's method and of its declaring type. */
Generics frame_generics(Session *session, const Frame *frame);

/* The type that a signature of the frame's module names. */
const Type *frame_type(Session *session, const Frame *frame, Span signature,
                       const Generics *generics);

/* `this` is argument 0, and its type may be null. */
TargetValue *frame_argument(Session *session, const Frame *frame, uint32_t index, const Type *type);

/* `signature` is that of the local's type, in the frame's module. */
TargetValue *frame_local_as(Session *session, const Frame *frame, uint32_t index, Span signature,
                            const Generics *generics);
