#include "os/wait.h"

#include <assert.h>
#include <limits.h>
#include <uv.h>

#include "base/macros.h"

enum {
    NANOSECONDS_IN_MILLISECOND = 1000000
};

void wait_list_add(WaitList *list, Waitable waitable)
{
    assert(list->count < MOST_WAITABLES);
    list->items[list->count++] = waitable;
}

Deadline deadline_in(uint32_t milliseconds)
{
    return (Deadline){(int64_t)(uv_hrtime() / NANOSECONDS_IN_MILLISECOND) + milliseconds};
}

int deadline_remaining(Deadline deadline)
{
    int64_t remaining = deadline.milliseconds - deadline_in(0).milliseconds;
    return (int)MAXIMUM(MINIMUM(remaining, INT_MAX), 0);
}
