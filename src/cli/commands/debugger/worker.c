#include "cli/commands/commands.h"
#include "console/console.h"
#include "console/trace.h"
#include "dap/dap.h"

static int run(const CliCommand *command, const char **arguments)
{
    (void)command;
    (void)arguments;
    static const WorkerFace *const faces[] = {&prompt_worker_face, &trace_worker_face,
                                              &dap_worker_face, NULL};
    Error error;
    return worker_serve(faces, &error) ? EXIT_DONE : report_bad_input(&error);
}

/* The debugger runs this for each process that it debugs. With no summary, it is hidden. */
const CliCommand worker_command = {"ilk " WORKER_OPTION, .handles_signals = true, .run = run};

static int supervise(const CliCommand *command, const char **arguments)
{
    (void)command;
    (void)arguments;
    Error error;
    return worker_supervise(&error) ? EXIT_DONE : report_bad_input(&error);
}

const CliCommand supervisor_command = {"ilk " SUPERVISOR_OPTION, .handles_signals = true,
                                       .run = supervise};
