#include "os/signals.h"

#include <errno.h>
#include <sched.h>
#include <stddef.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

bool thread_start_aside(pthread_t *thread, void *(*run)(void *), void *argument, Error *error)
{
    sigset_t terminal, before;
    sigemptyset(&terminal);
    sigaddset(&terminal, SIGINT);
    sigaddset(&terminal, SIGWINCH);
    pthread_sigmask(SIG_BLOCK, &terminal, &before);
    int failure = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !failure || FAIL(error, "cannot start a thread: %s", strerror(failure));
}

/* Gives the mask that there was. */
static sigset_t block_all_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    return before;
}

pid_t fork_deaf(void)
{
    sigset_t before = block_all_signals();
    pid_t child = fork();
    if (child != 0)
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    return child;
}

typedef struct Shelter {
    int (*work)(void *);
    void *argument;
    _Alignas(max_align_t) char stack[1 << 16];
} Shelter;

static int enter_shelter(void *argument)
{
    const Shelter *shelter = argument;
    setpgid(0, 0);
    return shelter->work(shelter->argument);
}

/* The child sends no signal when it ends, so no one else who waits for children sees it. Where no
 * process can be had, the work is done here, and only SIGKILL can stop it. */
int run_sheltered(int (*work)(void *), void *argument)
{
    Shelter shelter;
    shelter.work = work;
    shelter.argument = argument;
    sigset_t before = block_all_signals();
    pid_t child = clone(enter_shelter, shelter.stack + sizeof shelter.stack, CLONE_VM | CLONE_VFORK,
                        &shelter);
    int status;
    int result = child < 0 ? work(argument)
                 : waitpid(child, &status, __WALL) == child && WIFEXITED(status)
                     ? WEXITSTATUS(status)
                     : EINTR;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return result;
}

/* One that is ignored, as under nohup, would wait too once it was blocked. */
static sigset_t ending_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, numbers[i]);
    }
    return signals;
}

void held_signals_init(HeldSignals *held)
{
    sigset_t signals = ending_signals();
    held->is_holding = pthread_sigmask(SIG_BLOCK, &signals, &held->before) == 0;
}

void held_signals_deinit(HeldSignals *held)
{
    if (held->is_holding)
        pthread_sigmask(SIG_SETMASK, &held->before, NULL);
    held->is_holding = false;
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

int signal_named(Span name)
{
    const Span prefix = SPAN("SIG");
    if (name.size > prefix.size &&
        span_equal_in_any_case(span_make(name.data, prefix.size), prefix))
        name = span_skip(name, prefix.size);
    for (int number = 1; number < NSIG; number++)
        if (sigabbrev_np(number) && span_equal_in_any_case(name, span_of(sigabbrev_np(number))))
            return number;
    return span_equal_in_any_case(name, SPAN("IO")) ? SIGIO : 0; /* The library calls it POLL. */
}
