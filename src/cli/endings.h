/* The ways in which a command can end that no Error tells of. */
#pragma once

/* Running out of memory then gives a message that starts with `prefix`, and status 1. Call it
 * before the functions below. */
void end_cleanly_without_memory(const char *prefix);

/* So does a mapped file that is cut short. Passing the limit on a file's size becomes a write that
 * fails. */
void end_cleanly_at_signals(void);

/* Gives `status`, or reports that standard output could not be written. */
int end_with_output_flushed(int status);
