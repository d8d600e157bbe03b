/* uv_spawn does not serve here: its child would outlive a parent that is killed. */
#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/path.h"
#include "os/posix/extensions.h"
#include "os/posix/signal_masks.h"
#include "os/system.h"

enum {
    EXIT_NOT_STARTED = 127,
    SIGNAL_CHECK_MILLISECONDS = 20,
};

static _Noreturn void become(const char *const *words, const char *folder, int output, pid_t parent)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    die_with_parent();
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (getppid() == parent && chdir(folder) == 0)
        execv(words[0], (char *const *)words);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", words[0], strerror(errno));
    _exit(EXIT_NOT_STARTED);
}

/* False if a held signal or a cancellation comes before the end. */
static bool collect(int descriptor, Cancellation cancellation, Buffer *output)
{
    struct pollfd source = {.fd = descriptor, .events = POLLIN};
    while (!held_signal_is_pending() && !cancellation_is_asked(cancellation))
        if (poll(&source, 1, SIGNAL_CHECK_MILLISECONDS) > 0 && !descriptor_read(descriptor, output))
            return !held_signal_is_pending();
    return false;
}

static bool check_status(const char *program, int status, Error *error)
{
    Span name = path_name(span_of(program));
    if (WIFSIGNALED(status))
        return FAIL(error, "%.*s was ended by signal %d", SPAN_ARGS(name), WTERMSIG(status));
    return WEXITSTATUS(status) == 0 ||
           FAIL(error, "%.*s exited with %d", SPAN_ARGS(name), WEXITSTATUS(status));
}

bool process_run(const char *const *words, const char *folder, Cancellation cancellation,
                 Buffer *output, Error *error)
{
    int ends[2] = {-1, -1}, status = 0;
    pid_t parent = getpid(), child = uv_pipe(ends, 0, 0) == 0 ? fork() : -1;
    if (child == 0)
        become(words, folder, ends[1], parent);
    CLEANUP(descriptor_release) int from_child = ends[0];
    descriptor_release(&ends[1]);
    if (child < 0)
        return FAIL(error, "cannot run %s: %s", words[0], strerror(errno));
    bool is_finished = collect(from_child, cancellation, output);
    if (!is_finished)
        kill(child, SIGKILL);
    waitpid(child, &status, 0);
    return is_finished ? check_status(words[0], status, error) : FAIL(error, "interrupted");
}
