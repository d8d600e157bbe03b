/* Keeps a step through a loop interruptible.
 *
 * The runtime cannot suspend a thread while it single-steps it, neither for a pause nor for a
 * garbage collection. If the range of a step holds a whole loop, as `while (!ready);` does, that
 * may be for ever. So each jump back gets a breakpoint, at which the thread can be suspended. */
#pragma once

#include "debug/session/threads.h"

/* Watches nothing when zeroed. */
typedef VECTOR(TargetBreakpoint *) Loops;

/* For a step through a range of the frame's IL; and for one over its next machine instruction. */
void loops_watch(Loops *loops, Session *session, const Frame *frame, IlRange range);
void loops_watch_instruction(Loops *loops, const Frame *frame, uint32_t native_offset);

void loops_deinit(Loops *loops);

bool loops_have(const Loops *loops, const TargetBreakpoint *handle);
