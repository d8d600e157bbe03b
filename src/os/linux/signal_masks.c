#include "os/linux/signal_masks.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/held_signals.h"
#include "os/signals.h"

/* Gives the mask that there was. */
static sigset_t block_all_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    return before;
}

pid_t fork_with_signals_blocked(void)
{
    sigset_t before = block_all_signals();
    pid_t child = fork();
    if (child != 0)
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    return child;
}

typedef struct ChildTask {
    int (*work)(void *);
    void *argument;
    _Alignas(max_align_t) char stack[1 << 16];
} ChildTask;

static int run_child_task(void *argument)
{
    const ChildTask *task = argument;
    setpgid(0, 0);
    return task->work(task->argument);
}

/* The child sends no signal when it ends, so no one else who waits for children sees it. Where no
 * process can be had, the work is done here, and only SIGKILL can stop it. */
int run_despite_kills(int (*work)(void *), void *argument)
{
    ChildTask task;
    task.work = work;
    task.argument = argument;
    sigset_t before = block_all_signals();
    pid_t child =
        clone(run_child_task, task.stack + sizeof task.stack, CLONE_VM | CLONE_VFORK, &task);
    int status;
    int result = child < 0 ? work(argument)
                 : waitpid(child, &status, __WALL) == child && WIFEXITED(status)
                     ? WEXITSTATUS(status)
                     : EINTR;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return result;
}

static const int ending_numbers[] = {SIGINT, SIGTERM, SIGHUP};

/* Leaves out ignored signals, as under nohup, since blocking one would make it pending. */
static sigset_t ending_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(ending_numbers); i++) {
        struct sigaction action;
        if (sigaction(ending_numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, ending_numbers[i]);
    }
    return signals;
}

void held_signals_init(HeldSignals *held)
{
    sigset_t signals = ending_signals(), before;
    pthread_sigmask(SIG_BLOCK, &signals, &before);
    held->blocked = 0;
    for (size_t i = 0; i < COUNT_OF(ending_numbers); i++)
        if (sigismember(&before, ending_numbers[i]) == 0)
            held->blocked |= 1u << ending_numbers[i];
}

void held_signals_deinit(HeldSignals *held)
{
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(ending_numbers); i++)
        if (held->blocked >> ending_numbers[i] & 1)
            sigaddset(&signals, ending_numbers[i]);
    held->blocked = 0;
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

int held_signals_descriptor(void)
{
    sigset_t signals = ending_signals();
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

static sigset_t inherited_ignored, inherited_mask;

void inherited_signals_save(void)
{
    pthread_sigmask(SIG_BLOCK, NULL, &inherited_mask);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigaddset(&inherited_ignored, number);
    }
}

void inherited_signals_restore(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, sigismember(&inherited_ignored, number) == 1 ? SIG_IGN : SIG_DFL);
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
}
