#include "base/signals.h"

#include <signal.h>
#include <string.h>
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
