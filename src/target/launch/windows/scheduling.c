/* Here each event of a thread's passes through the system's debugging calls and wakes several other
 * threads on its way, and no thread shows as ready meanwhile. So only time can tell that none is
 * under way. */
#include "target/launch/scheduling.h"

#include "os/system.h"

enum {
    SLOWEST_EVENT_NANOSECONDS = 300000000
};

/* Dozens of threads may each have an event to report. */
const uint32_t detach_patience_milliseconds = 30000;

void thread_times_read(ProcessId id, ThreadTimes *times)
{
    VECTOR_PUSH(times, (ThreadTime){id, uv_hrtime()});
}

bool process_has_starved_thread(ProcessId id, const ThreadTimes *earlier)
{
    (void)id;
    return uv_hrtime() - earlier->items[0].nanoseconds < SLOWEST_EVENT_NANOSECONDS;
}
