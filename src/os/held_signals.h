/* Putting off the signals that would end the process, until some work has been tidied up. */
#pragma once

/* While a HeldSignals exists, SIGINT, SIGTERM and SIGHUP are blocked. Can be released when
 * zeroed. */
typedef struct HeldSignals {
    unsigned blocked; /* A bit, by number, for each signal that this one blocked. */
} HeldSignals;

void held_signals_init(HeldSignals *held);

/* A signal that has waited takes effect here. */
void held_signals_deinit(HeldSignals *held);
