/* Keeping signals from child processes, and from work that must be finished. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

/* As fork, but the child starts with every signal blocked: it outlasts whatever ends its parent,
 * and does not run its parent's handlers. */
pid_t fork_with_signals_blocked(void);

/* Gives the mask that there was. */
sigset_t block_all_signals(void);

/* Whether a signal that HeldSignals holds has arrived. */
bool held_signal_is_pending(void);

/* For the child of a fork: goes back to what inherited_signals_save has noted. */
void inherited_signals_restore(void);
