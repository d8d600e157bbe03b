#include "base/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

enum {
    MOST_WORKERS = 32
};

typedef struct Pool {
    const Jobs *jobs;
    pthread_mutex_t lock;
    pthread_cond_t window_moved;
    size_t workers, started, delivered;
    bool finished[WORKERS_WINDOW];
    bool delivering, abandoned;
} Pool;

size_t workers_count(void)
{
    const char *setting = getenv("ILK_THREADS");
    long count = setting ? strtol(setting, NULL, 10) : 0;
    cpu_set_t cores;
    if (count <= 0 && sched_getaffinity(0, sizeof cores, &cores) == 0)
        count = CPU_COUNT(&cores);
    return (size_t)MINIMUM(MAXIMUM(count, 1), MOST_WORKERS);
}

/* Whichever thread finds the next result ready delivers it, with the lock released meanwhile. */
static void deliver_finished(Pool *pool)
{
    while (!pool->delivering && !pool->abandoned &&
           pool->finished[pool->delivered % WORKERS_WINDOW]) {
        size_t job = pool->delivered;
        pool->delivering = true;
        pthread_mutex_unlock(&pool->lock);
        bool taken = pool->jobs->deliver(pool->jobs->context, job);
        pthread_mutex_lock(&pool->lock);
        pool->delivering = false;
        pool->abandoned = !taken;
        pool->finished[pool->delivered++ % WORKERS_WINDOW] = false;
        pthread_cond_broadcast(&pool->window_moved);
    }
}

static void *work(void *argument)
{
    Pool *pool = argument;
    const Jobs *jobs = pool->jobs;
    pthread_mutex_lock(&pool->lock);
    size_t worker = pool->workers++;
    while (pool->started < jobs->count && !pool->abandoned) {
        if (jobs->deliver && pool->started - pool->delivered == WORKERS_WINDOW) {
            pthread_cond_wait(&pool->window_moved, &pool->lock);
            continue;
        }
        size_t job = pool->started++;
        pthread_mutex_unlock(&pool->lock);
        jobs->run(jobs->context, job, worker);
        pthread_mutex_lock(&pool->lock);
        if (jobs->deliver) {
            pool->finished[job % WORKERS_WINDOW] = true;
            deliver_finished(pool);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

bool workers_run(const Jobs *jobs)
{
    Pool pool = {jobs, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .workers = 0};
    pthread_t threads[MOST_WORKERS];
    size_t wanted = MINIMUM(workers_count(), jobs->count), helpers = 0;
    while (helpers + 1 < wanted && pthread_create(&threads[helpers], NULL, work, &pool) == 0)
        helpers++;
    work(&pool);
    while (helpers > 0)
        pthread_join(threads[--helpers], NULL);
    return !pool.abandoned;
}
