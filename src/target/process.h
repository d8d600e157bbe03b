/* Running and halting a .NET process. One thread makes every call on it and on its handles. */
#pragma once

#include "base/error.h"
#include "os/wait.h"
#include "target/abilities.h"
#include "target/event.h"

Abilities target_abilities(const Target *target);

/* When any of these is ready, there may be an event. */
void target_list_sources(const Target *target, WaitList *sources);

/* Does not wait. */
TargetEvent target_take_event(Target *target);

/* Halts are counted. The process runs only once every pause, and every event that halts it, has
 * been matched by a target_continue. */
MUST_CHECK bool target_pause(Target *target, Error *error);
void target_continue(Target *target);

/* Whether more events are queued. If so, target_continue delivers the next one, and no thread
 * runs. */
bool target_has_more_events(Target *target);

/* Releases the frames, values and types, and the subjects of events. */
void target_forget_stop(Target *target);

/* Turns on the events for Debug.WriteLine. `all_exceptions` also asks for exceptions that are
 * thrown and caught outside user code. The process must be stopped. */
void target_choose_events(Target *target, bool all_exceptions);

/* What the runtime has logged about using the precompiled image with this path; or nothing. The
 * text lasts until the next call. */
Span target_image_verdict(Target *target, const char *path);

#define IMAGE_IS_USED "Ready to Run initialized successfully"
