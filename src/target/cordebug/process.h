/* Running and halting a .NET process. One thread makes every call on it and on its handles. */
#pragma once

#include "base/error.h"
#include "os/wait.h"
#include "target/abilities.h"
#include "target/cordebug/event.h"

Abilities clr_process_abilities(const ClrProcess *process);

/* When any of these is ready, there may be an event. */
void clr_process_list_sources(const ClrProcess *process, WaitList *sources);

/* Does not wait. */
ClrEvent clr_process_take_event(ClrProcess *process);

/* Halts are counted: the process runs once each pause, and each event that halts, has had its
 * continue. */
MUST_CHECK bool clr_process_pause(ClrProcess *process, Error *error);
void clr_process_continue(ClrProcess *process);

/* Whether more events arose before the process came to stand still. If so, a continue brings the
 * next of them, and no thread runs. */
bool clr_process_has_more_events(ClrProcess *process);

/* Releases the frames, values and types, and the subjects of events. */
void clr_process_forget_stop(ClrProcess *process);

/* Turns on the events for Debug.WriteLine, and says whether an exception that is thrown and caught
 * outside the user's code is worth its events. The process must stand still. */
void clr_process_choose_events(ClrProcess *process, bool all_exceptions);

/* See image_log_verdict. */
Span clr_process_image_verdict(ClrProcess *process, const char *path);
