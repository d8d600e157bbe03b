#include "base/signals.h"

#include <string.h>
#include <sys/signalfd.h>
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

pid_t fork_deaf(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t child = fork();
    if (child != 0)
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    return child;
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
