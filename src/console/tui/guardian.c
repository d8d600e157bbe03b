/* The guardian is a fork of a process with threads, so it makes system calls and nothing else. */
#include "console/tui/guardian.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/signals.h"
#include "os/stream.h"

/* A shell may have the terminal again by then, and modes of its own. Only ours lack signals. */
static _Noreturn void guard(int lifeline, Span sequence, const struct termios *modes)
{
    dup2(lifeline, STDIN_FILENO);
    close_range(STDERR_FILENO, ~0U, 0);
    wait_readable(&(int){STDIN_FILENO}, 1, WAIT_FOREVER);
    struct termios left;
    if (stream_write(STDOUT_FILENO, sequence) && tcgetattr(STDOUT_FILENO, &left) == 0 &&
        !(left.c_lflag & ISIG))
        tcsetattr(STDOUT_FILENO, TCSANOW, modes);
    _exit(0);
}

/* The child has every signal blocked, so it outlasts those that end ilk's process group. */
bool guardian_init(Guardian *guardian, Span sequence, const struct termios *modes, Error *error)
{
    *guardian = (Guardian){0};
    if (!channel_init(&guardian->lifeline, error))
        return false;
    guardian->id = fork_deaf();
    if (guardian->id == 0)
        guard(guardian->lifeline.receiver, sequence, modes);
    return guardian->id > 0 || FAIL(error, "cannot create a process: %s", strerror(errno));
}

void guardian_deinit(Guardian *guardian)
{
    if (guardian->id > 0) {
        kill(guardian->id, SIGKILL);
        while (waitpid(guardian->id, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    channel_deinit(&guardian->lifeline);
    *guardian = (Guardian){0};
}
