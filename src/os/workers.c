#include "os/workers.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

#include "base/memory.h"
#include "os/memory_limit.h"
#include "os/program.h"
#include "os/system.h"

enum {
    STACK_SIZE = 8 << 20, /* As the first thread usually has, so a job fits on any. */
    ROOM_FOR_A_THREAD = 8 * STACK_SIZE,
};

typedef struct Pool {
    const Jobs *jobs;
    const Budget *budget;
    uv_mutex_t lock;
    uv_cond_t room_made; /* In the window or in the budget. */
    uv_thread_t threads[MOST_WORKERS];
    long cores;
    size_t helpers, most_helpers;
    size_t workers, started, delivered, spent;
    bool finished[WORKERS_WINDOW];
    bool delivering, abandoned;
} Pool;

/* How many threads are running jobs, in all pools, apart from the process's first thread. A pool
 * starts another thread only while this leaves a core idle. */
static atomic_long further_busy_threads;

size_t workers_count(void)
{
    const char *setting = program_variable("ILK_THREADS");
    long count = setting ? strtol(setting, NULL, 10) : 0;
    if (count <= 0)
        count = (long)uv_available_parallelism();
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
        uv_mutex_unlock(&pool->lock);
        bool taken = pool->jobs->deliver(pool->jobs->context, job);
        uv_mutex_lock(&pool->lock);
        pool->delivering = false;
        pool->abandoned = !taken;
        pool->finished[pool->delivered++ % WORKERS_WINDOW] = false;
        uv_cond_broadcast(&pool->room_made);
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

static void work(void *context);

static bool start_helper(Pool *pool)
{
    uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = STACK_SIZE};
    uv_thread_t *thread = &pool->threads[pool->helpers];
    if (uv_thread_create_ex(thread, &options, work, pool) != 0)
        return false;
    system_spread_thread(*thread);
    return true;
}

/* If a thread cannot be started, the existing threads do the work. */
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
    uv_mutex_unlock(&pool->lock);
    jobs->run(jobs->context, job, worker);
    uv_mutex_lock(&pool->lock);
    pool->spent -= cost;
    if (cost)
        uv_cond_broadcast(&pool->room_made);
    if (jobs->deliver) {
        pool->finished[job % WORKERS_WINDOW] = true;
        deliver_finished(pool);
    }
}

static void work(void *context)
{
    Pool *pool = context;
    uv_mutex_lock(&pool->lock);
    size_t worker = pool->workers++;
    while (pool->started < pool->jobs->count && !pool->abandoned) {
        if (next_job_must_wait(pool)) {
            further_busy_threads--;
            uv_cond_wait(&pool->room_made, &pool->lock);
            further_busy_threads++;
        } else {
            run_next_job(pool, worker);
        }
    }
    uv_mutex_unlock(&pool->lock);
    further_busy_threads--;
}

bool workers_run_within(const Jobs *jobs, const Budget *budget)
{
    size_t cores = workers_count();
    Pool pool = {jobs, budget, .cores = (long)cores,
                 .most_helpers = (jobs->most_workers ? jobs->most_workers : cores) - 1};
    if (uv_mutex_init(&pool.lock) != 0 || uv_cond_init(&pool.room_made) != 0)
        memory_exhausted();
    work(&pool);
    for (size_t i = 0; i < pool.helpers; i++)
        uv_thread_join(&pool.threads[i]);
    uv_cond_destroy(&pool.room_made);
    uv_mutex_destroy(&pool.lock);
    further_busy_threads++;
    return !pool.abandoned;
}

bool workers_run(const Jobs *jobs)
{
    return workers_run_within(jobs, NULL);
}

void workers_run_all(const Jobs *jobs)
{
    bool is_done = workers_run(jobs);
    assert(is_done);
    (void)is_done;
}
