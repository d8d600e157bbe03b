/* Runs numbered jobs on all cores. Results must not depend on how many threads there are.
 *
 * A job may run jobs of its own. Those get only the cores that are idle, as they become so. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/macros.h"

typedef struct Jobs {
    size_t count;
    void *context;

    /* Runs on any thread. `worker` is below workers_count(), and no two threads share one. */
    void (*run)(void *context, size_t job, size_t worker);

    /* Optional. Takes each job's result, in order and one at a time. False abandons the rest. */
    bool (*deliver)(void *context, size_t job);

    size_t most_workers; /* Optional. No more than workers_count(). */
} Jobs;

enum {
    MOST_WORKERS = 32
};

/* With `deliver`, a job starts only once the job this many before it was delivered. */
enum {
    WORKERS_WINDOW = 64
};

/* The number of cores that we may use, or the value of ILK_THREADS; or fewer, if a limit on memory
 * has no room for so many threads. */
size_t workers_count(void);

/* Returns once every job is done and delivered, or with false once a delivery has failed. */
MUST_CHECK bool workers_run(const Jobs *jobs);

/* The same for jobs without `deliver`, which cannot fail. */
void workers_run_all(const Jobs *jobs);

/* Keeps jobs that need much memory from running side by side. */
typedef struct Budget {
    size_t (*cost)(void *context, size_t job);
    size_t total; /* For the jobs that run at one time. A job that costs more runs alone. */
} Budget;

MUST_CHECK bool workers_run_within(const Jobs *jobs, const Budget *budget);
