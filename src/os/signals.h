/* The signals that end or interrupt ilk, and the names of signals. "The interrupt" is what Ctrl-C
 * raises: SIGINT on Linux. */
#pragma once

#include "base/error.h"
#include "base/span.h"

/* `hear` is called in a signal handler. */
typedef struct SignalListener {
    void (*hear)(void *context, int number);
    void *context;
} SignalListener;

/* Notes which signals this process was started with ignored or blocked, so that a program that it
 * starts can inherit the same. Call it before any of the functions below. */
void inherited_signals_save(void);

/* Sends the listener, which is borrowed, each signal that would end the process, apart from the
 * interrupt. The same signal again does end the process, so a real fault still does. A write to a
 * closed pipe fails from now on, and raises no signal. */
void ending_signals_catch(const SignalListener *listener);

/* Undoes ending_signals_catch, so that those signals end the process again. */
void ending_signals_release(void);

/* Both add the interrupt to the signals that ending_signals_catch reports. The `unless_typed` form
 * drops an interrupt typed at the terminal, since the debugged program has received that too. */
void ending_signals_add_interrupt(void);
void ending_signals_add_interrupt_unless_typed(void);

/* Sends the listener the signal that a write to a closed pipe would have raised. */
void ending_signals_report_closed_pipe(void);

/* Ends the process as the signal would have. */
void ending_signal_deliver(int number);

/* Sends the listener, which is borrowed, every interrupt; null ignores them. An interrupt also cuts
 * short the reading of a line from the terminal. */
void interrupts_catch(const SignalListener *listener);

/* These do what Ctrl-C and Ctrl-Z do to this process at a terminal that is not raw. */
void raise_interrupt(void);
void raise_suspension(void);

/* Reads `SIGINT`, `int` or `2`. */
MUST_CHECK bool signal_parse(Span text, int *number, Error *error);

/* Such as "Killed". */
const char *signal_description(int number);

/* Whether it suspends a process, whatever that process does about it. */
bool signal_always_suspends(int number);
