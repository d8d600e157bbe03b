#include "os/posix/signal_masks.h"

#include <signal.h>
#include <unistd.h>

#include "os/held_signals.h"
#include "os/signals.h"
#include "os/system.h"

sigset_t block_all_signals(void)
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

bool held_signal_is_pending(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(ending_numbers); i++)
        if (sigismember(&pending, ending_numbers[i]) == 1)
            return true;
    return false;
}

int system_start_background_thread(uv_thread_t *thread, uv_thread_cb run, void *argument)
{
    sigset_t terminal, before;
    sigemptyset(&terminal);
    sigaddset(&terminal, SIGINT);
    sigaddset(&terminal, SIGWINCH);
    pthread_sigmask(SIG_BLOCK, &terminal, &before);
    int result = uv_thread_create(thread, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return result;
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
