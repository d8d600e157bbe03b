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
#include "base/signals.h"

enum {
    EXIT_CANNOT_RUN = 127, /* As in shells. */
    MOST_WARDS = 1024,
    DYING_MILLISECONDS = 1000,
};

typedef enum OrderKind {
    ORDER_START,
    ORDER_ADOPT,
    ORDER_LET_GO,
} OrderKind;

typedef struct Order {
    OrderKind kind;
    ProcessKey descendant;
} Order;

/* The supervisor's own state. */
typedef struct Watch {
    int debugger, gate;
    ProcessKey wards[MOST_WARDS]; /* The program comes first. */
    size_t ward_count;
    bool is_let_go;
} Watch;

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
static _Noreturn void become_program(const Command *command, int gate)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int stream = 0; command->streams && stream < STANDARD_STREAM_COUNT; stream++)
        dup2(command->streams[stream], stream);
    bool go;
    if (receive(gate, &go, sizeof go) && (!command->folder || chdir(command->folder) == 0)) {
        for (int number = 1; number < NSIG; number++)
            signal(number, number == SIGINT ? SIG_IGN : SIG_DFL);
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        execve(command->path, (char *const *)command->arguments,
               (char *const *)command->environment);
    }
    _exit(EXIT_CANNOT_RUN);
}

/* Returns false once the debugger has let go of its end of the socket. */
static bool take_order(Watch *watch)
{
    Order order;
    if (!receive(watch->debugger, &order, sizeof order))
        return false;
    if (order.kind == ORDER_START)
        transmit(watch->gate, &(bool){true}, sizeof(bool));
    if (order.kind == ORDER_ADOPT && watch->ward_count < MOST_WARDS)
        watch->wards[watch->ward_count++] = order.descendant;
    watch->is_let_go |= order.kind == ORDER_LET_GO;
    return true;
}

static bool has_ended(pid_t child, int signals)
{
    struct signalfd_siginfo signalled;
    siginfo_t ended = {0};
    if (read(signals, &signalled, sizeof signalled) > 0)
        waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT);
    return ended.si_pid;
}

/* Returns when the program has ended, or has to. */
static void keep_watch(Watch *watch)
{
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    int signals = signalfd(-1, &child_signal, 0);
    for (bool goes_on = true; goes_on;) {
        int sources[] = {watch->is_let_go ? NO_DESCRIPTOR : watch->debugger, signals};
        goes_on = wait_readable(sources, COUNT_OF(sources), WAIT_FOREVER) == 0
                      ? take_order(watch)
                      : !has_ended(watch->wards[0].id, signals);
    }
}

static bool is_alive(ProcessKey ward)
{
    return ward.start_time && process_key(ward.id).start_time == ward.start_time;
}

/* Gives the program's status. Orphans become our children, so each ward is reaped here in the end,
 * unless its parent is one that we do not know. */
static int end_wards(const Watch *watch)
{
    size_t count = watch->is_let_go ? 1 : watch->ward_count;
    for (size_t i = 0; i < count; i++)
        if (!i || is_alive(watch->wards[i]))
            kill(watch->wards[i].id, SIGKILL);
    int status = reap(watch->wards[0].id);
    Deadline deadline = deadline_in(DYING_MILLISECONDS);
    for (size_t i = 1; i < count; i++)
        while (is_alive(watch->wards[i]) && deadline_remaining(deadline))
            if (waitpid(-1, NULL, WNOHANG) <= 0)
                wait_readable(NULL, 0, 1);
    return status;
}

static void remove_leftovers(const Watch *watch, const Command *command)
{
    char path[PATH_MAX];
    for (size_t i = 0; i < watch->ward_count; i++)
        for (Endpoint endpoint = 0; endpoint < ENDPOINT_COUNT; endpoint++) {
            endpoint_path(path, endpoint, watch->wards[i], command->temporary_folder);
            if (!is_alive(watch->wards[i]))
                unlink(path);
        }
    image_log_remove(command->image_log, watch->wards[0].id);
    if (command->listener) {
        unlink(command->listener->path);
        rmdir(command->listener->folder);
    }
}

/* Whoever reads the debugger's output waits for every copy of its descriptor to be closed. */
static void close_all_but(int first, int second)
{
    unsigned low = (unsigned)MINIMUM(first, second), high = (unsigned)MAXIMUM(first, second);
    close_range(0, low - 1, 0);
    close_range(low + 1, high - 1, 0);
    close_range(high + 1, ~0U, 0);
}

static _Noreturn void supervise(const Command *command, int debugger)
{
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, command->listener != NULL);
    int gate[2];
    pid_t program = connect_pair(gate) ? fork() : -1;
    if (program < 0)
        _exit(EXIT_CANNOT_RUN);
    if (program == 0)
        become_program(command, gate[0]);
    close_all_but(debugger, gate[1]);

    Watch watch = {debugger, gate[1], .wards = {process_key(program)}, .ward_count = 1};
    transmit(debugger, &program, sizeof program);
    keep_watch(&watch);
    int status = end_wards(&watch);
    remove_leftovers(&watch, command);
    transmit(debugger, &status, sizeof status);
    _exit(0);
}

bool supervisor_init(Supervisor *supervisor, const Command *command, Error *error)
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
           FAIL(error, "cannot create a process for %s", command->path);
}

void supervisor_deinit(Supervisor *supervisor)
{
    if (supervisor->own_id) {
        close(supervisor->socket);
        reap(supervisor->own_id);
    }
    *supervisor = (Supervisor){0};
}

static void give_order(const Supervisor *supervisor, Order order)
{
    transmit(supervisor->socket, &order, sizeof order);
}

void supervisor_start(const Supervisor *supervisor)
{
    give_order(supervisor, (Order){.kind = ORDER_START});
}

void supervisor_adopt(const Supervisor *supervisor, ProcessKey descendant)
{
    give_order(supervisor, (Order){ORDER_ADOPT, descendant});
}

void supervisor_let_go(Supervisor *supervisor)
{
    if (supervisor->own_id) {
        give_order(supervisor, (Order){.kind = ORDER_LET_GO});
        close(supervisor->socket);
    }
    *supervisor = (Supervisor){0};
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
