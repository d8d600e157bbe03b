/* Keeping certain signals from threads, from processes, and from work that must be tidied up. */
#pragma once

#include <pthread.h>
#include <signal.h>
#include <sys/types.h>

#include "base/error.h"
#include "base/span.h"
#include "os/held_signals.h"

/* Starts a thread that SIGINT and SIGWINCH do not reach, nor any thread that it starts. */
MUST_CHECK bool thread_start_aside(pthread_t *thread, void *(*run)(void *), void *argument,
                                   Error *error);

/* As fork, but the child starts with every signal blocked: it outlasts whatever ends its parent,
 * and does not run its parent's handlers. */
pid_t fork_deaf(void);

/* Runs a function to its end, and gives its result, from 0 to 255. That goes on even if this
 * process or its group is killed meanwhile, since it is done by another process that shares the
 * memory. So it must be brief, need little stack, and neither allocate nor take a lock. EINTR means
 * that the other process was killed. */
int run_sheltered(int (*work)(void *), void *argument);

/* A new descriptor, which is readable while a signal that HeldSignals holds is pending. */
int held_signals_descriptor(void);

/* The signals that this process was started with ignored or blocked, which a program that it starts
 * should inherit in turn. Save them before changing any. The second is for the child of a fork. */
void inherited_signals_save(void);
void inherited_signals_restore(void);

/* The number of the signal named `SIGINT` or `int`; zero if there is none. */
int signal_named(Span name);
