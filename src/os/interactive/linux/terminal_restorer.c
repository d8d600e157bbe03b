/* The restorer is a fork of a process with threads, so it makes system calls and nothing else. */
#include "os/interactive/linux/terminal_restorer.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "os/linux/c_library.h"
#include "os/linux/descriptors.h"
#include "os/posix/signal_masks.h"

/* Whether keys such as Ctrl-C arrive as input, instead of raising signals. */
static bool terminal_is_raw_at(StandardStream stream)
{
    struct termios native;
    return tcgetattr((int)stream, &native) == 0 && !(native.c_lflag & ISIG);
}

/* By the time that ilk has died, a shell may have set modes of its own. So the modes are restored
 * only if the terminal is still raw, as ilk left it. */
static _Noreturn void restore_after_parent(Stream from_parent, Span sequence,
                                           const TerminalModes *modes)
{
    dup2(stream_descriptor(from_parent), STDIN_FILENO);
    close_from(STDERR_FILENO);
    wait_for(waitable_of(STDIN_FILENO), WAIT_FOREVER);
    if (descriptor_write(STDOUT_FILENO, sequence) && terminal_is_raw_at(STANDARD_OUTPUT))
        terminal_set_modes(STANDARD_OUTPUT, modes);
    _exit(0);
}

/* The child has every signal blocked, so it outlasts those that end ilk's process group. */
bool terminal_restorer_init(TerminalRestorer *restorer, Span sequence, const TerminalModes *modes,
                            Error *error)
{
    *restorer = (TerminalRestorer){0};
    if (!channel_init(&restorer->to_process, error))
        return false;
    restorer->process_id = fork_with_signals_blocked();
    if (restorer->process_id == 0)
        restore_after_parent(restorer->to_process.receiver, sequence, modes);
    return restorer->process_id > 0 || FAIL(error, "cannot create a process: %s", strerror(errno));
}

void terminal_restorer_deinit(TerminalRestorer *restorer)
{
    if (restorer->process_id > 0) {
        kill(restorer->process_id, SIGKILL);
        while (waitpid(restorer->process_id, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    channel_deinit(&restorer->to_process);
    *restorer = (TerminalRestorer){0};
}
