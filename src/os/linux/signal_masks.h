/* Keeping signals from child processes, and from work that must be finished. */
#pragma once

#include <sys/types.h>

/* As fork, but the child starts with every signal blocked: it outlasts whatever ends its parent,
 * and does not run its parent's handlers. */
pid_t fork_with_signals_blocked(void);

/* Runs a function to its end, and gives its result, from 0 to 255. That goes on even if this
 * process or its group is killed meanwhile, since it is done by another process that shares the
 * memory. So it must be brief, need little stack, and neither allocate nor take a lock. EINTR means
 * that the other process was killed. */
int run_despite_kills(int (*work)(void *), void *argument);

/* A new descriptor, which is readable while a signal that HeldSignals holds is pending. */
int held_signals_descriptor(void);

/* For the child of a fork: goes back to what inherited_signals_save has noted. */
void inherited_signals_restore(void);
