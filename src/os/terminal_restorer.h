/* A small process that puts the terminal back as it was if ilk dies without having done that, as
 * it does of a crash or of SIGKILL. */
#pragma once

#include "os/channel.h"

/* A zeroed one can be released. */
typedef struct TerminalRestorer {
    int process_id;
    Channel to_process; /* Nothing is sent. The process acts when the sending end is closed. */
} TerminalRestorer;

/* The process would write `sequence` to standard output, and give that terminal `modes`. */
MUST_CHECK bool terminal_restorer_init(TerminalRestorer *restorer, Span sequence,
                                       const TerminalModes *modes, Error *error);

/* Ends the process without its acting. */
void terminal_restorer_deinit(TerminalRestorer *restorer);
