/* The debugger's front end for editors: the Debug Adapter Protocol, on standard input and
 * output. */
#pragma once

#include "debug/workers/worker_main.h"

extern const WorkerFace dap_worker_face;

/* Returns when the client disconnects or its stream ends. It fails only if it cannot start. */
MUST_CHECK bool dap_serve(Error *error);

/* For a program that is to run in the editor's terminal, the adapter has the editor run ilk there
 * with this option and a socket. That hands its streams over, and waits for the program's end. */
#define DAP_LEND_TERMINAL_OPTION "lend-terminal"
MUST_CHECK bool dap_lend_terminal(const char *socket, Error *error);
