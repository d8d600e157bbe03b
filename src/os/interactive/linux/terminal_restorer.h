/* A small process that puts the terminal back as it was if ilk dies without having done that, as
 * it does of a crash or of SIGKILL. */
#pragma once

#include "os/channel.h"

/* Can be released when zeroed. */
typedef struct TerminalRestorer {
    int process_id;
    Channel to_process; /* Nothing is sent. The process acts when the sending end is closed. */
} TerminalRestorer;

/* Starts the process. If ilk dies, it writes `sequence` to standard output and restores `modes`. */
MUST_CHECK bool terminal_restorer_init(TerminalRestorer *restorer, Span sequence,
                                       const TerminalModes *modes, Error *error);

/* Ends the restorer process, leaving the terminal untouched. */
void terminal_restorer_deinit(TerminalRestorer *restorer);
