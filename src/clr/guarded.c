/* The debugging library waits for the process without a time limit, and some processes never
 * answer: a thread can spin where the runtime cannot suspend it. So those calls are made on a
 * thread that we can walk away from. */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "clr/callbacks.h"
#include "clr/process_private.h"

enum {
    ANSWER_SECONDS = 10
};

typedef struct Errand {
    ComResult (*call)(void *object);
    void *object;
    ComResult result;
    sem_t done;
    atomic_int owners;
} Errand;

static void errand_release(Errand *errand)
{
    if (--errand->owners)
        return;
    sem_destroy(&errand->done);
    free(errand);
}

static void *run_errand(void *argument)
{
    Errand *errand = argument;
    errand->result = errand->call(errand->object);
    sem_post(&errand->done);
    errand_release(errand);
    return NULL;
}

static bool await_errand(Errand *errand)
{
    struct timespec limit;
    clock_gettime(CLOCK_MONOTONIC, &limit);
    limit.tv_sec += ANSWER_SECONDS;
    int failure;
    do
        failure = sem_clockwait(&errand->done, CLOCK_MONOTONIC, &limit);
    while (failure && errno == EINTR);
    return !failure;
}

/* The library holds its locks meanwhile, so there is no way on with this process. Its death ends
 * the call, as a rule. */
static void give_up(ClrProcess *process, Errand *errand)
{
    if (process->supervisor.own_id)
        supervisor_kill(&process->supervisor);
    else
        channel_send(callbacks_channel(process->callbacks),
                     &(ClrEvent){.kind = CLR_EVENT_DISCONNECTED}, sizeof(ClrEvent));
    process->stuck = !process->supervisor.own_id || !await_errand(errand);
    if (process->stuck)
        process->controller = NULL;
}

ComResult process_guard(ClrProcess *process, ComResult (*call)(void *object), void *object)
{
    if (process->stuck)
        return COM_NO_ANSWER;
    Errand *errand = memory_allocate(1, sizeof *errand);
    *errand = (Errand){call, object, .owners = 2};
    sem_init(&errand->done, 0, 0);
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_errand, errand) == 0)
        pthread_detach(thread);
    else
        run_errand(errand);
    ComResult result = COM_NO_ANSWER;
    if (await_errand(errand))
        result = errand->result;
    else
        give_up(process, errand);
    errand_release(errand);
    return result;
}
