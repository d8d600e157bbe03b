/* The supervisor is a fork of a process with threads, so it makes system calls and nothing else. */
#include "clr/supervisor.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/channel.h"

enum {
    EXIT_CANNOT_RUN = 127 /* As in shells. */
};

static bool receive(int socket, void *message, size_t size)
{
    ssize_t received;
    do
        received = recv(socket, message, size, 0);
    while (received < 0 && errno == EINTR);
    return received == (ssize_t)size;
}

static void transmit(int socket, const void *message, size_t size)
{
    send(socket, message, size, MSG_NOSIGNAL);
}

static bool connect_pair(int ends[2])
{
    return socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;
}

static int reap(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

/* The program shares the debugger's terminal, where Ctrl-C means "pause" and must not end it. */
static _Noreturn void become_program(const char *const *command, int gate)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_IGN);
    signal(SIGPIPE, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    bool go;
    if (receive(gate, &go, sizeof go))
        execv(command[0], (char *const *)command);
    _exit(EXIT_CANNOT_RUN);
}

/* Returns when the program has ended or the debugger has let go of its end of the socket. */
static void watch(pid_t program, int debugger)
{
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    int sources[] = {signalfd(-1, &child_signal, 0), debugger};
    struct signalfd_siginfo signalled;
    siginfo_t ended = {0};
    while (!ended.si_pid && wait_readable(sources, COUNT_OF(sources), WAIT_FOREVER) == 0 &&
           read(sources[0], &signalled, sizeof signalled) > 0)
        waitid(P_PID, (id_t)program, &ended, WEXITED | WNOHANG | WNOWAIT);
}

static _Noreturn void supervise(const char *const *command, int debugger)
{
    signal(SIGCHLD, SIG_DFL);
    int gate[2];
    pid_t program = connect_pair(gate) ? fork() : -1;
    if (program < 0)
        _exit(EXIT_CANNOT_RUN);
    close(gate[program == 0 ? 1 : 0]);
    if (program == 0)
        become_program(command, gate[0]);

    transmit(debugger, &program, sizeof program);
    Leftovers leftovers = {0};
    bool go = receive(debugger, &leftovers, sizeof leftovers);
    if (go) {
        transmit(gate[1], &go, sizeof go);
        watch(program, debugger);
    }
    kill(program, SIGKILL);
    int status = reap(program);
    for (size_t i = 0; i < MOST_LEFTOVERS; i++)
        unlink(leftovers.paths[i]);
    transmit(debugger, &status, sizeof status);
    _exit(0);
}

/* The child starts with every signal blocked and stays so: it must outlast whatever ends the
 * debugger, and must not run the debugger's handlers. */
static pid_t fork_deaf(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t child = fork();
    if (child != 0)
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    return child;
}

bool supervisor_init(Supervisor *supervisor, const char *const *command, Error *error)
{
    *supervisor = (Supervisor){0};
    int ends[2];
    if (!connect_pair(ends))
        return FAIL(error, "cannot create a socket: %s", strerror(errno));
    pid_t child = fork_deaf();
    if (child < 0) {
        error_format(error, "cannot create a process: %s", strerror(errno));
        close(ends[0]);
        close(ends[1]);
        return false;
    }
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0)
        supervise(command, ends[1]);
    *supervisor = (Supervisor){.own_id = child, .socket = ends[0]};
    return receive(supervisor->socket, &supervisor->program_id, sizeof supervisor->program_id) ||
           FAIL(error, "cannot create a process for %s", command[0]);
}

void supervisor_deinit(Supervisor *supervisor)
{
    if (supervisor->own_id) {
        close(supervisor->socket);
        reap(supervisor->own_id);
    }
    *supervisor = (Supervisor){0};
}

void supervisor_release(const Supervisor *supervisor, const Leftovers *leftovers)
{
    transmit(supervisor->socket, leftovers, sizeof *leftovers);
}

void supervisor_kill(const Supervisor *supervisor)
{
    shutdown(supervisor->socket, SHUT_WR);
}

ClrExit supervisor_wait(const Supervisor *supervisor)
{
    int status;
    if (!receive(supervisor->socket, &status, sizeof status))
        return (ClrExit){.signal = SIGKILL}; /* A killed supervisor takes the program along. */
    return WIFSIGNALED(status) ? (ClrExit){.signal = WTERMSIG(status)}
                               : (ClrExit){.code = WEXITSTATUS(status)};
}
