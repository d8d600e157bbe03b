/* Whether the kernel has given a process's threads their turn on a processor. */
#pragma once

#include "target/launch/processes.h"

typedef struct ThreadTime {
    ProcessId thread;
    uint64_t nanoseconds; /* How long it has run in all. */
} ThreadTime;

typedef VECTOR(ThreadTime) ThreadTimes;

/* Appends each thread of the process. */
void thread_times_read(ProcessId id, ThreadTimes *times);

/* Whether one of those threads is ready to run, and has not run since the times were read. */
bool process_has_starved_thread(ProcessId id, const ThreadTimes *earlier);

/* How long a detach waits for a program that is never without events. */
extern const uint32_t detach_patience_milliseconds;
