#include "target/cordebug/watchdog.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "os/thread.h"
#include "target/cordebug/com.h"
#include "target/event.h"
#include "target/launch/debugging_library.h"
#include "target/lifetime.h"

/* Time is counted in ticks, so none passes while the worker is suspended. */
enum {
    TICK_MILLISECONDS = 50,
    TICKS_TO_ANSWER = 12000 / TICK_MILLISECONDS, /* Longer than the library waits to attach. */
    TICKS_TO_NOTICE_DEATH = 1000 / TICK_MILLISECONDS,
    TICKS_TO_TIDY_UP = 1000 / TICK_MILLISECONDS,
};

/* .NET 8 does not interrupt a thread for a debugger, so it never stops one that is in a loop
 * without calls. Later versions do it themselves. */
enum {
    LAST_VERSION_TO_NUDGE = 8
};

struct Watchdog {
    ProcessKey process;
    const Channel *events;
    OsThread *thread;
    Channel dismissal; /* The thread ends when the sending end is closed. */
    atomic_bool nudges;

    uint64_t call;
    unsigned call_ticks, dead_ticks;
};

static StallListener stall_listener;

void target_listen_for_stalls(StallListener listener)
{
    stall_listener = listener;
}

static void tick_after_death(Watchdog *watchdog)
{
    if (++watchdog->dead_ticks == TICKS_TO_NOTICE_DEATH)
        channel_send(watchdog->events, &(TargetEvent){.kind = TARGET_EVENT_DISCONNECTED},
                     sizeof(TargetEvent));
    if (MINIMUM(watchdog->dead_ticks, watchdog->call_ticks) >= TICKS_TO_NOTICE_DEATH)
        _Exit(0);
}

/* On Windows the library can hang while it tidies up, as when a thread starts during the detach.
 * The agent restores the methods only once we have gone. */
static void tick_after_detach(const Watchdog *watchdog)
{
    if (watchdog->call_ticks < TICKS_TO_TIDY_UP)
        return;
    if (stall_listener.detached)
        stall_listener.detached(stall_listener.context);
    _Exit(0);
}

static void tick(Watchdog *watchdog)
{
    uint64_t call = com_watched_call();
    watchdog->call_ticks = call && call == watchdog->call ? watchdog->call_ticks + 1 : 0;
    watchdog->call = call;
    if (!process_is_alive(watchdog->process))
        tick_after_death(watchdog);
    else if (debugging_library_has_let_go())
        tick_after_detach(watchdog);
    else if (watchdog->call_ticks == TICKS_TO_ANSWER && stall_listener.stalled)
        stall_listener.stalled(stall_listener.context);
    else if (watchdog->call_ticks && watchdog->nudges)
        process_nudge_busy_threads(watchdog->process.id);
}

static void keep_watch(void *argument)
{
    Watchdog *watchdog = argument;
    while (!wait_for(channel_waitable(&watchdog->dismissal), TICK_MILLISECONDS))
        tick(watchdog);
}

Watchdog *watchdog_create(ProcessKey process, const Channel *events, Error *error)
{
    Watchdog *watchdog = memory_allocate(1, sizeof *watchdog);
    *watchdog = (Watchdog){process, .events = events};
    if (channel_init(&watchdog->dismissal, error))
        watchdog->thread = os_thread_start(keep_watch, watchdog, error);
    if (watchdog->thread)
        return watchdog;
    channel_deinit(&watchdog->dismissal);
    free(watchdog);
    return NULL;
}

void watchdog_note_version(Watchdog *watchdog, uint32_t major)
{
    watchdog->nudges = major <= LAST_VERSION_TO_NUDGE;
}

void watchdog_destroy(Watchdog *watchdog)
{
    if (!watchdog)
        return;
    channel_close_sender(&watchdog->dismissal);
    os_thread_join(watchdog->thread);
    channel_deinit(&watchdog->dismissal);
    free(watchdog);
}
