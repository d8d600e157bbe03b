/* Waiting until a process that we did not launch is ready for a debugger. */
#pragma once

#include "target/launch/processes.h"

/* Whether it has a runtime that this user may debug. */
bool process_accepts_debugger(ProcessId id);

/* A process that has only just started gets a few seconds in which to start a runtime. Fails, with
 * the reason, if no runtime comes to accept a debugger. */
MUST_CHECK bool process_await_runtime(ProcessId id, Error *error);

/* Makes us the process's only debugger until `claim` is closed. Gives one that is leaving a few
 * seconds to do so, and then fails. */
MUST_CHECK bool process_claim(ProcessId id, Stream *claim, Error *error);
