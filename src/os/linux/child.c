#include "os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/linux/c_library.h"
#include "os/linux/descriptors.h"

enum {
    REAP_CHECK_MICROSECONDS = 200
};

/* libuv cannot serve here: it reaps its children by a loop of its own. */
static int spawn_self(pid_t *id, const char *argument, int socket)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    char *const arguments[] = {"ilk", (char *)argument, NULL};
    int failure = posix_spawn(id, "/proc/self/exe", &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

bool child_start_self(ChildProcess *child, const char *argument, Stream *socket, Error *error)
{
    *child = (ChildProcess){0};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(error, "cannot create a socket: %s", strerror(errno));
    int failure = spawn_self(&child->id, argument, ends[1]);
    close(ends[1]);
    *socket = stream_of(ends[0]);
    if (failure)
        stream_close(socket);
    return !failure || FAIL(error, "cannot start a process: %s", strerror(failure));
}

bool child_reap(ChildProcess *child, uint32_t milliseconds)
{
    int status = 0;
    for (Deadline deadline = deadline_in(milliseconds); !waitpid(child->id, &status, WNOHANG);) {
        if (!deadline_remaining(deadline))
            return false;
        usleep(REAP_CHECK_MICROSECONDS);
    }
    child->id = 0;
    child->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    return true;
}

void child_kill(const ChildProcess *child)
{
    if (child->id)
        kill(child->id, SIGKILL);
}

bool child_is_suspended(const ChildProcess *child)
{
    siginfo_t details = {0};
    return waitid(P_PID, (id_t)child->id, &details, WSTOPPED | WNOHANG | WNOWAIT) == 0 &&
           details.si_pid;
}

/* What ilk itself has inherited is closed here, since posix_spawn cannot do that everywhere. */
Stream child_take_socket(void)
{
    close_from(STANDARD_STREAM_COUNT);
    return stream_take_standard(STANDARD_INPUT);
}

void child_release_error_stream(void)
{
    Stream released = stream_take_standard(STANDARD_ERROR);
    stream_close(&released);
}
