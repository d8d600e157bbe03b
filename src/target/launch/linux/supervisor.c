/* The supervisor is a small process, and the program's parent. It also removes the files that a
 * killed runtime leaves. It is a fork of a process with threads, so it makes only system calls
 * until the debugger no longer depends on it.
 *
 * A terminal sends Ctrl-C to a whole process group. So the program gets a session of its own, where
 * it can still read the terminal, and the supervisor passes on every other signal for the group. */
#include "target/launch/supervisor.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/linux/c_library.h"
#include "os/linux/descriptors.h"
#include "os/posix/signal_masks.h"
#include "target/launch/diagnostic_port.h"
#include "target/launch/linux/procfs.h"

enum {
    EXIT_CANNOT_RUN = 127, /* As in shells. */
    MOST_DEPENDANTS = 1024,
    DYING_MILLISECONDS = 1000,
};

typedef enum OrderKind {
    ORDER_START,
    ORDER_ADOPT,
    ORDER_DISOWN,
    ORDER_LET_GO,
} OrderKind;

typedef struct Order {
    OrderKind kind;
    ProcessKey descendant;
} Order;

typedef enum ReportKind {
    REPORT_ENDED,
    REPORT_STAYING, /* The supervisor stays on after the program has ended. */
} ReportKind;

typedef struct Report {
    ReportKind kind;
    int status;
} Report;

/* The debugger's side. */
typedef struct Supervision {
    pid_t process;
    int socket;
} Supervision;

/* The supervisor's own state. */
typedef struct SupervisorState {
    const SupervisedCommand *command;
    int debugger, gate, signals;
    ProcessKey program;
    ProcessKey dependants[MOST_DEPENDANTS]; /* What is killed with the program, itself first. */
    size_t dependant_count;
    bool is_let_go, has_ended, has_reported;
    int status;
} SupervisorState;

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

static _Noreturn void become_program(const SupervisedCommand *command, int gate)
{
    if (!command->shares_process_group)
        setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int stream = 0; command->streams && stream < STANDARD_STREAM_COUNT; stream++)
        dup2(stream_descriptor(command->streams[stream]), stream);
    bool go;
    if (receive(gate, &go, sizeof go) && (!command->folder || chdir(command->folder) == 0)) {
        inherited_signals_restore();
        execve(command->path, (char *const *)command->arguments,
               (char *const *)command->environment);
    }
    _exit(EXIT_CANNOT_RUN);
}

/* Returns false once the debugger has let go of its end of the socket. */
static bool take_order(SupervisorState *watch)
{
    Order order;
    if (!receive(watch->debugger, &order, sizeof order))
        return false;
    if (order.kind == ORDER_START)
        transmit(watch->gate, &(bool){true}, sizeof(bool));
    for (size_t i = watch->dependant_count; order.kind == ORDER_DISOWN && i-- > 0;)
        if (watch->dependants[i].id == order.descendant.id)
            watch->dependants[i] = watch->dependants[--watch->dependant_count];
    if (order.kind == ORDER_ADOPT && watch->dependant_count < MOST_DEPENDANTS)
        watch->dependants[watch->dependant_count++] = order.descendant;
    watch->is_let_go |= order.kind == ORDER_LET_GO;
    return true;
}

static void report(const SupervisorState *watch, ReportKind kind)
{
    transmit(watch->debugger, &(Report){kind, watch->status}, sizeof(Report));
}

/* Says whether any child is left. A command's orphans become our children too. */
static bool reap_children(SupervisorState *watch)
{
    int status;
    pid_t child;
    while ((child = waitpid(-1, &status, WNOHANG)) > 0)
        if (child == watch->program.id && !watch->has_ended) {
            watch->has_ended = true;
            watch->status = status;
        }
    return child == 0;
}

/* Gives zero if it cannot be read. */
static int take_signal(const SupervisorState *watch)
{
    struct signalfd_siginfo signalled;
    return read(watch->signals, &signalled, sizeof signalled) > 0 ? (int)signalled.ssi_signo : 0;
}

/* We are in the debugger's process group, so what we get was meant for the whole job. SIGTSTP would
 * not stop a group whose parent is in another session. */
static void pass_on(const SupervisorState *watch, int number)
{
    bool is_for_program =
        number != SIGINT && number != SIGCHLD && number != SIGTTIN && number != SIGTTOU;
    if (is_for_program && !watch->is_let_go && !watch->command->shares_process_group)
        killpg(watch->program.id, number == SIGTSTP ? SIGSTOP : number);
}

static void report_end(SupervisorState *watch)
{
    if (watch->has_ended && !watch->has_reported)
        report(watch, REPORT_ENDED);
    watch->has_reported = watch->has_ended;
}

/* Returns false if the debugger has gone without letting go of the program. */
static bool keep_watch(SupervisorState *watch)
{
    while (!watch->has_ended || !watch->is_let_go) {
        Waitable sources[] = {watch->is_let_go ? NEVER_READY : waitable_of(watch->debugger),
                              waitable_of(watch->signals)};
        size_t ready = wait_for_any(sources, COUNT_OF(sources), WAIT_FOREVER);
        if (ready == 0 && !take_order(watch))
            return false;
        if (ready == 1)
            pass_on(watch, take_signal(watch));
        reap_children(watch);
        report_end(watch);
    }
    return true;
}

static void kill_dependants(SupervisorState *watch)
{
    const ProcessKey *end = watch->dependants + watch->dependant_count;
    for (const ProcessKey *each = watch->dependants; each < end; each++)
        process_kill(*each);
    if (!watch->has_ended)
        watch->has_ended = waitpid(watch->program.id, &watch->status, 0) > 0;
    for (const ProcessKey *each = watch->dependants; each < end; each++)
        process_await_end(*each, DYING_MILLISECONDS);
}

static void remove_leftovers(const SupervisorState *watch)
{
    char path[PATH_MAX];
    for (size_t i = 0; i < watch->dependant_count; i++)
        for (Endpoint endpoint = 0; endpoint < ENDPOINT_COUNT; endpoint++) {
            endpoint_path(path, endpoint, watch->dependants[i], watch->command->temporary_folder);
            if (!process_is_alive(watch->dependants[i]))
                unlink(path);
        }
    image_log_remove(watch->command->image_log, watch->program.id);
}

/* Lets each new runtime start, until the last descendant is gone or SIGTERM comes. */
static void serve_survivors(SupervisorState *watch)
{
    setsid();
    DiagnosticPort *port =
        chdir("/") == 0 ? diagnostic_port_create(watch->command->listener) : NULL;
    for (int number = 0; port && number != SIGTERM && reap_children(watch);) {
        Waitable sources[] = {waitable_of(watch->signals), diagnostic_port_waitable(port)};
        if (wait_for_any(sources, COUNT_OF(sources), WAIT_FOREVER) == 0)
            number = take_signal(watch);
        else
            diagnostic_port_release(port, diagnostic_port_take(port));
    }
}

/* Whoever reads the debugger's output waits for every copy of its descriptor to be closed. */
static void close_all_but(const int *kept, size_t count)
{
    int highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = MAXIMUM(highest, kept[i]);
    close_from(highest + 1);
    for (int descriptor = 0; descriptor < highest; descriptor++) {
        bool is_kept = false;
        for (size_t i = 0; i < count; i++)
            is_kept |= kept[i] == descriptor;
        if (!is_kept)
            close(descriptor);
    }
}

static void finish(SupervisorState *watch)
{
    const Listener *listener = watch->command->listener;
    bool stays = listener && reap_children(watch);
    remove_leftovers(watch);
    report_end(watch);
    if (stays) {
        report(watch, REPORT_STAYING);
        serve_survivors(watch);
    }
    if (listener) {
        unlink(listener->path);
        rmdir(listener->folder);
    }
}

static _Noreturn void supervise(const SupervisedCommand *command, int debugger)
{
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, command->listener != NULL);
    int gate[2];
    pid_t program = connect_pair(gate) ? fork() : -1;
    if (program < 0)
        _exit(EXIT_CANNOT_RUN);
    if (program == 0)
        become_program(command, gate[0]);
    int kept[] = {debugger, gate[1], stream_descriptor(command->other_end_of_input),
                  command->listener ? stream_descriptor(command->listener->socket) : -1};
    close_all_but(kept, COUNT_OF(kept));

    sigset_t all;
    sigfillset(&all);
    SupervisorState watch = {command, debugger, gate[1], signalfd(-1, &all, 0),
                             .program = process_key(program)};
    watch.dependants[watch.dependant_count++] = watch.program;
    transmit(debugger, &program, sizeof program);
    if (!keep_watch(&watch))
        kill_dependants(&watch);
    finish(&watch);
    _exit(0);
}

bool supervisor_init(Supervisor *supervisor, const SupervisedCommand *command, Error *error)
{
    *supervisor = (Supervisor){0};
    int ends[2];
    if (!connect_pair(ends))
        return FAIL(error, "cannot create a socket: %s", strerror(errno));
    pid_t child = fork_with_signals_blocked();
    if (child < 0) {
        error_format(error, "cannot create a process: %s", strerror(errno));
        close(ends[0]);
        close(ends[1]);
        return false;
    }
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0)
        supervise(command, ends[1]);
    supervisor->state = memory_allocate(1, sizeof(Supervision));
    *supervisor->state = (Supervision){child, ends[0]};
    return receive(ends[0], &supervisor->program_id, sizeof supervisor->program_id) ||
           FAIL(error, "cannot create a process for %s", command->path);
}

static int socket_of(const Supervisor *supervisor)
{
    return supervisor->state ? supervisor->state->socket : -1;
}

static void forget(Supervisor *supervisor)
{
    if (supervisor->state)
        close(supervisor->state->socket);
    memory_release(&supervisor->state);
    *supervisor = (Supervisor){0};
}

void supervisor_deinit(Supervisor *supervisor)
{
    pid_t process = supervisor->state ? supervisor->state->process : 0;
    supervisor_kill(supervisor);
    Report last = {0};
    while (last.kind != REPORT_STAYING && receive(socket_of(supervisor), &last, sizeof last))
        continue;
    forget(supervisor);
    while (process && last.kind != REPORT_STAYING && waitpid(process, NULL, 0) < 0 &&
           errno == EINTR)
        continue;
}

static void give_order(const Supervisor *supervisor, Order order)
{
    transmit(socket_of(supervisor), &order, sizeof order);
}

void supervisor_start(const Supervisor *supervisor)
{
    give_order(supervisor, (Order){.kind = ORDER_START});
}

void supervisor_adopt(const Supervisor *supervisor, ProcessKey descendant)
{
    give_order(supervisor, (Order){ORDER_ADOPT, descendant});
}

void supervisor_disown(const Supervisor *supervisor, ProcessKey descendant)
{
    give_order(supervisor, (Order){ORDER_DISOWN, descendant});
}

void supervisor_spare(const Supervisor *supervisor)
{
    give_order(supervisor, (Order){.kind = ORDER_LET_GO});
}

void supervisor_let_go(Supervisor *supervisor)
{
    supervisor_spare(supervisor);
    forget(supervisor);
}

void supervisor_kill(const Supervisor *supervisor)
{
    shutdown(socket_of(supervisor), SHUT_WR);
}

Waitable supervisor_waitable(const Supervisor *supervisor)
{
    return waitable_of(socket_of(supervisor));
}

/* A supervisor that is killed takes the program along. */
ProcessExit supervisor_wait(const Supervisor *supervisor)
{
    Report news;
    if (!receive(socket_of(supervisor), &news, sizeof news))
        return (ProcessExit){.signal = SIGKILL};
    return WIFSIGNALED(news.status) ? (ProcessExit){.signal = WTERMSIG(news.status)}
                                    : (ProcessExit){.code = WEXITSTATUS(news.status)};
}

bool supervisor_serve(void)
{
    return false;
}
