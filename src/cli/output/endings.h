/* Failures that cannot be returned as an Error. Each ends ilk with a message and status 1. */
#pragma once

/* Running out of memory then gives a message that starts with `prefix`, and status 1. Call it
 * before the functions below. */
void end_cleanly_without_memory(const char *prefix);

/* A mapped file that is cut short then ends ilk in the same way, instead of with SIGBUS. Passing
 * the limit on a file's size becomes a write that fails. */
void end_cleanly_at_signals(void);

/* Gives `status`, or reports that standard output could not be written. */
int end_with_output_flushed(int status);
