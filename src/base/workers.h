/* Runs numbered jobs on all cores. Results must not depend on how many threads there are. */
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
} Jobs;

/* With `deliver`, a job starts only once the job this many before it was delivered. */
enum {
    WORKERS_WINDOW = 64
};

/* The number of cores that we may use, or the value of ILK_THREADS. */
size_t workers_count(void);

/* Returns once every job is done and delivered, or with false once a delivery has failed. */
MUST_CHECK bool workers_run(const Jobs *jobs);
