#include "target/launch/scheduling.h"

#include <stdlib.h>

#include "target/launch/linux/procfs.h"

const uint32_t detach_patience_milliseconds = 3000;

static uint64_t time_run(ProcessId id, ProcessId thread)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    Span fields = process_file(&arena, id, arena_format(&arena, "task/%d/schedstat", (int)thread));
    return strtoull(arena_string(&arena, fields), NULL, 10);
}

void thread_times_read(ProcessId id, ThreadTimes *times)
{
    CLEANUP(vector_deinit) ProcessIds threads = {0};
    process_list_threads(id, &threads);
    VECTOR_EACH (thread, &threads)
        VECTOR_PUSH(times, (ThreadTime){*thread, time_run(id, *thread)});
}

bool process_has_starved_thread(ProcessId id, const ThreadTimes *earlier)
{
    VECTOR_EACH (time, earlier)
        if (thread_state(id, time->thread) == 'R' &&
            time_run(id, time->thread) == time->nanoseconds)
            return true;
    return false;
}
