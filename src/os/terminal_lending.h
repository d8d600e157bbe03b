/* One process lends its terminal to another, which runs a program on it. The lender stays the
 * terminal's foreground job, and passes the terminal's signals on to that program. */
#pragma once

#include "os/stream.h"

/* Lends our standard streams to the Listener at `path`, and returns when they are given back. */
MUST_CHECK bool terminal_lend(const char *path, Error *error);

/* Can be released when zeroed. */
typedef struct BorrowedTerminal {
    Stream lender;
    Stream streams[STANDARD_STREAM_COUNT];
} BorrowedTerminal;

/* Waits for a lender to connect. */
MUST_CHECK bool borrowed_terminal_init(BorrowedTerminal *terminal, const Listener *listener);
void borrowed_terminal_deinit(BorrowedTerminal *terminal);

/* Has the terminal's signals, such as that of Ctrl-C, go to a process group. */
void borrowed_terminal_send_signals_to(BorrowedTerminal *terminal, uint32_t group);
