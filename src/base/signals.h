/* Starting threads and processes that certain signals must not reach. */
#pragma once

#include <pthread.h>
#include <sys/types.h>

#include "base/error.h"

/* Starts a thread that SIGINT and SIGWINCH do not reach, nor any thread that it starts. */
MUST_CHECK bool thread_start_aside(pthread_t *thread, void *(*run)(void *), void *argument,
                                   Error *error);

/* As fork, but the child starts with every signal blocked: it outlasts whatever ends its parent,
 * and does not run its parent's handlers. */
pid_t fork_deaf(void);
