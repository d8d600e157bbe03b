#include "target/cordebug/detaching.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "target/cordebug/attaching.h"
#include "target/cordebug/callbacks.h"
#include "target/cordebug/lifetime.h"
#include "target/cordebug/process_private.h"

void await_removal_of_pipe(ClrProcess *process)
{
    struct stat status;
    for (Deadline deadline = deadline_in(NEW_PIPES_MILLISECONDS);
         fstat(process->old_pipe, &status) == 0 && status.st_nlink && deadline_remaining(deadline);)
        usleep(PIPES_CHECK_MICROSECONDS);
    stream_close(&process->old_pipe);
}

bool clr_process_detach(ClrProcess *process, Error *error)
{
    clr_process_forget_stop(process);
    process->old_pipe = open(debugger_pipe(&process->arena, process->id), O_PATH | O_CLOEXEC);
    if (!com_check(COM_CALL(ICorDebugController, Detach, process->controller), "detach", error) &&
        !library_is_lost()) {
        stream_close(&process->old_pipe);
        return false;
    }
    if (!process->follower)
        supervisor_let_go(&process->supervisor);
    process->disconnected = true;
    while (is_readable(callbacks_channel(process->callbacks)->receiver))
        clr_process_take_event(process);
    if (process->follower)
        supervisor_disown_debugged(&process->supervisor);
    return true;
}
