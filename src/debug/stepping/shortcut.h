/* Keeps a step over a line cheap, however many rounds or recursive calls the line makes.
 *
 * Each round costs a runtime step or a breakpoint. So after a few, the step gives up the runtime's
 * stepper and lets the thread run to a breakpoint on each other line. Each recursive call runs
 * through the step's own traps. So after a few, the method is compiled again, and later calls run a
 * copy that has none. */
#pragma once

#include "debug/session/threads.h"

/* Watches nothing when zeroed. */
typedef struct Shortcut {
    unsigned rounds, calls;
    TargetBreakpoint *entry;
    VECTOR(TargetBreakpoint *) exits;
    Place method;
} Shortcut;

void shortcut_deinit(Shortcut *shortcut);

/* Counts the calls of the frame's code from now on, if the range makes any call. */
void shortcut_watch_calls(Shortcut *shortcut, const Frame *frame, IlRange range);

/* Call this when any thread hits a breakpoint. */
void shortcut_on_breakpoint(Shortcut *shortcut, Session *session, const TargetBreakpoint *handle);

/* Counts a part of the step that has ended on its first line. Returns whether to run to the exits.
 */
bool shortcut_count_round(Shortcut *shortcut);

/* Sets a breakpoint at each of the method's other statements. With `by_line`, those on the frame's
 * own line do not count. Fails if the JIT has no stop at one, or if a
 * step into calls would miss any. */
MUST_CHECK bool shortcut_watch_exits(Shortcut *shortcut, const Frame *frame, StepKind kind,
                                     bool by_line);
bool shortcut_is_exit(const Shortcut *shortcut, const TargetBreakpoint *handle);
