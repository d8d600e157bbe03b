/* The difference between two runs of bytes, as a list of steps that make one from the other. Each
 * step has some bytes of its own, and then a part of the base to copy. */
#pragma once

#include "base/buffer.h"

void delta_make(Buffer *delta, Span base, Span target);

/* Appends the target. Fails if the delta is malformed, or gives more than `most` bytes. */
MUST_CHECK bool delta_apply(Buffer *target, Span base, Span delta, size_t most);
