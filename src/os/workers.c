#include "os/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    STACK_SIZE = 8 << 20, /* As the first thread usually has, so a job fits on any. */
    ROOM_FOR_A_THREAD = 8 * STACK_SIZE,
};

typedef struct Pool {
    const Jobs *jobs;
    const Budget *budget;
    pthread_mutex_t lock;
    pthread_cond_t room_made; /* In the window or in the budget. */
    pthread_t threads[MOST_WORKERS];
    long cores;
    size_t helpers, most_helpers;
    size_t workers, started, delivered, spent;
    bool finished[WORKERS_WINDOW];
    bool delivering, abandoned;
} Pool;

/* Those of all pools that do not wait, less one. */
static atomic_long further_busy_threads;

size_t workers_count(void)
{
    const char *setting = getenv("ILK_THREADS");
    long count = setting ? strtol(setting, NULL, 10) : 0;
    cpu_set_t cores;
    if (count <= 0 && sched_getaffinity(0, sizeof cores, &cores) == 0)
        count = CPU_COUNT(&cores);
    size_t room = memory_limit() / ROOM_FOR_A_THREAD;
    count = MINIMUM(count, (long)MINIMUM(room, MOST_WORKERS));
    return (size_t)MAXIMUM(count, 1);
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
        pthread_cond_broadcast(&pool->room_made);
    }
}

static size_t cost_of(const Pool *pool, size_t job)
{
    return pool->budget ? pool->budget->cost(pool->jobs->context, job) : 0;
}

static bool next_job_must_wait(const Pool *pool)
{
    return (pool->jobs->deliver && pool->started - pool->delivered == WORKERS_WINDOW) ||
           (pool->spent && pool->spent + cost_of(pool, pool->started) > pool->budget->total);
}

static void *help(void *pool);

static bool start_helper(Pool *pool)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool is_started = pthread_create(&pool->threads[pool->helpers], &attributes, help, pool) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
}

/* If a thread cannot be had, those that there are do the work. */
static void take_idle_cores(Pool *pool)
{
    while (pool->helpers < pool->most_helpers &&
           pool->helpers < pool->jobs->count - pool->started) {
        bool is_idle = ++further_busy_threads < pool->cores;
        if (is_idle && start_helper(pool)) {
            pool->helpers++;
            continue;
        }
        further_busy_threads--;
        if (is_idle)
            pool->most_helpers = pool->helpers;
        return;
    }
}

static void run_next_job(Pool *pool, size_t worker)
{
    const Jobs *jobs = pool->jobs;
    size_t job = pool->started++, cost = cost_of(pool, job);
    pool->spent += cost;
    take_idle_cores(pool);
    pthread_mutex_unlock(&pool->lock);
    jobs->run(jobs->context, job, worker);
    pthread_mutex_lock(&pool->lock);
    pool->spent -= cost;
    if (cost)
        pthread_cond_broadcast(&pool->room_made);
    if (jobs->deliver) {
        pool->finished[job % WORKERS_WINDOW] = true;
        deliver_finished(pool);
    }
}

static void work(Pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    size_t worker = pool->workers++;
    while (pool->started < pool->jobs->count && !pool->abandoned) {
        if (next_job_must_wait(pool)) {
            further_busy_threads--;
            pthread_cond_wait(&pool->room_made, &pool->lock);
            further_busy_threads++;
        } else {
            run_next_job(pool, worker);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    further_busy_threads--;
}

static void *help(void *pool)
{
    work(pool);
    return NULL;
}

bool workers_run_within(const Jobs *jobs, const Budget *budget)
{
    size_t cores = workers_count();
    Pool pool = {jobs,
                 budget,
                 PTHREAD_MUTEX_INITIALIZER,
                 PTHREAD_COND_INITIALIZER,
                 .cores = (long)cores,
                 .most_helpers = (jobs->most_workers ? jobs->most_workers : cores) - 1};
    work(&pool);
    for (size_t i = 0; i < pool.helpers; i++)
        pthread_join(pool.threads[i], NULL);
    further_busy_threads++;
    return !pool.abandoned;
}

bool workers_run(const Jobs *jobs)
{
    return workers_run_within(jobs, NULL);
}
