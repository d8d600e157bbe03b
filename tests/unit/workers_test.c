/* How jobs within jobs share the cores, and how a budget holds jobs back. */
#include "unit.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/workers.h"

enum {
    THREADS = 3,
    BUDGET = 10,
};

typedef struct Nest {
    pthread_barrier_t all_busy;
    atomic_bool had_help;
} Nest;

static void inner_job(void *context, size_t job, size_t worker)
{
    (void)job;
    Nest *nest = context;
    if (worker)
        nest->had_help = true;
    if (!nest->had_help)
        usleep(1000);
}

static void nest_while_all_are_busy(void *context, size_t job, size_t worker)
{
    (void)job, (void)worker;
    Nest *nest = context;
    pthread_barrier_wait(&nest->all_busy);
    if (!workers_run(&(Jobs){10, nest, .run = inner_job}))
        abort();
    pthread_barrier_wait(&nest->all_busy);
}

static void nest_in_the_first(void *context, size_t job, size_t worker)
{
    (void)worker;
    if (!job && !workers_run(&(Jobs){20000, context, .run = inner_job}))
        abort();
}

static void inner_jobs_take_no_core_that_is_busy(void **state)
{
    (void)state;
    Nest nest = {0};
    pthread_barrier_init(&nest.all_busy, NULL, THREADS);
    assert_true(workers_run(&(Jobs){THREADS, &nest, .run = nest_while_all_are_busy}));
    assert_false(nest.had_help);
}

static bool take(void *context, size_t job)
{
    (void)context, (void)job;
    return true;
}

/* The others are idle because they have ended, and then because they wait for the window. */
static void inner_jobs_take_cores_that_fall_idle(void **state)
{
    (void)state;
    for (size_t count = THREADS; count < 1000; count *= WORKERS_WINDOW) {
        Nest nest = {0};
        assert_true(workers_run(&(Jobs){count, &nest, nest_in_the_first, .deliver = take}));
        assert_true(nest.had_help);
    }
}

typedef struct Spending {
    atomic_size_t now, jobs, overdrafts;
} Spending;

static size_t cost(void *context, size_t job)
{
    (void)context;
    return 1 + job % (BUDGET + 2);
}

static void spend(void *context, size_t job, size_t worker)
{
    (void)worker;
    Spending *spending = context;
    size_t own = cost(NULL, job), all = atomic_fetch_add(&spending->now, own) + own;
    spending->overdrafts += all > BUDGET && all != own;
    usleep(100);
    spending->now -= own;
    spending->jobs++;
}

static void only_a_job_that_runs_alone_passes_the_budget(void **state)
{
    (void)state;
    Spending spending = {0};
    assert_true(workers_run_within(&(Jobs){200, &spending, .run = spend}, &(Budget){cost, BUDGET}));
    assert_int_equal(spending.jobs, 200);
    assert_int_equal(spending.overdrafts, 0);
}

static void note_worker(void *context, size_t job, size_t worker)
{
    (void)job;
    atomic_fetch_or((atomic_uint *)context, 1U << worker);
    usleep(1000);
}

static void no_more_workers_come_than_the_jobs_want(void **state)
{
    (void)state;
    atomic_uint seen = 0;
    assert_true(workers_run(&(Jobs){200, &seen, note_worker, .most_workers = THREADS - 1}));
    assert_int_equal(seen >> (THREADS - 1), 0);
}

int main(void)
{
    setenv("ILK_THREADS", (char[]){'0' + THREADS, 0}, 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inner_jobs_take_no_core_that_is_busy),
        cmocka_unit_test(inner_jobs_take_cores_that_fall_idle),
        cmocka_unit_test(only_a_job_that_runs_alone_passes_the_budget),
        cmocka_unit_test(no_more_workers_come_than_the_jobs_want),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
