/* For the Windows folders: what the console's control events do, beyond os/signals.h. */
#pragma once

#include <stdbool.h>

/* Whether a signal that HeldSignals holds has arrived. */
bool held_signal_is_pending(void);

/* Installs the handler. program_start does so. */
void control_events_catch(void);

/* From now on, no typed control event reaches this process's listeners or ends it. */
void control_events_ignore(void);
