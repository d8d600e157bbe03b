/* Frames that run rewritten IL from a ReJIT. The debugging library does not know the locals of the
 * rewritten body, and asking it for one would kill the process. */
#pragma once

#include "base/error.h"
#include "base/span.h"
#include "target/handles.h"

/* The size of the IL that the frame runs; zero if that is the method's own. */
uint32_t target_frame_rewritten_size(const TargetFrame *frame);

/* A local, as the type with this signature, which must outlast the value and has no generic
 * variables. If it is a struct or a by-ref to one, `value_type` may give that more exactly. */
TargetValue *target_rewritten_local(const TargetFrame *frame, uint32_t index, Span signature,
                                    TargetType *value_type);

/* Makes the thread go on at an offset of this frame, and drops any frames that it has called. The
 * runtime checks nothing, and shows the change only once it has continued. */
MUST_CHECK bool target_rewritten_resume_at(const TargetFrame *frame, uint32_t offset, Error *error);
