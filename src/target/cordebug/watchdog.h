/* A thread that notices when the debugging library waits for a process for ever.
 *
 * A process may never answer, since a thread can spin where the runtime cannot suspend it. And if
 * one dies during a call, the library may deadlock. The worker then has nothing left to do, and the
 * watchdog ends it. */
#pragma once

#include "os/channel.h"
#include "target/launch/processes.h"

typedef struct Watchdog Watchdog;

/* `events` gets TARGET_EVENT_DISCONNECTED if the library fails to report the process's death. Gives
 * null on a failure. */
Watchdog *watchdog_create(ProcessKey process, const Channel *events, Error *error);

/* Gives the runtime's major version, since .NET 8 needs help to stop its threads. */
void watchdog_note_version(Watchdog *watchdog, uint32_t major);

/* Accepts null. */
void watchdog_destroy(Watchdog *watchdog);
