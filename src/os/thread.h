/* Threads that live as long as their owner wants, and semaphores. For jobs, see os/workers.h. */
#pragma once

#include "base/error.h"

typedef struct OsThread OsThread;

/* Gives null on a failure. The terminal's signals, for Ctrl-C and for a new size, reach neither the
 * thread nor any thread that it starts. */
OsThread *os_thread_start(void (*run)(void *argument), void *argument, Error *error);

/* Waits for its end, and frees it. */
void os_thread_join(OsThread *thread);

typedef struct Semaphore Semaphore;

/* Its count starts at zero. */
Semaphore *thread_semaphore_create(void);
void thread_semaphore_destroy(Semaphore *semaphore);

void thread_semaphore_post(Semaphore *semaphore);
void thread_semaphore_wait(Semaphore *semaphore);
