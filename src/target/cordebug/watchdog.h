/* A thread that sees to it that we never wait for a process for ever.
 *
 * Some never answer: a thread can spin where the runtime cannot suspend it. Our call is then
 * abandoned, and the process is left as it is. */
#pragma once

#include "os/channel.h"
#include "target/launch/procfs.h"

typedef struct Watchdog Watchdog;

/* What the library can no longer report goes to `events`: CLR_EVENT_FAULT if a process that lives
 * is given up, and CLR_EVENT_DISCONNECTED. Gives null on a failure. */
Watchdog *watchdog_create(ProcessKey process, const Channel *events, Error *error);

/* An old runtime needs help to stop its threads. */
void watchdog_note_version(Watchdog *watchdog, uint32_t major);

/* Accepts null. */
void watchdog_destroy(Watchdog *watchdog);

/* Sends the signal with which the runtime interrupts its threads. .NET 9 crashes if the thread is
 * not a managed one. */
void thread_nudge(pid_t process, pid_t thread);
