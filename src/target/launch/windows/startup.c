/* The runtime sets an event that has its process's id in its name, if that exists. It then waits
 * for an event of its own, whose handle it exports. */
#include "target/launch/startup.h"

#include "target/launch/windows/remote.h"

enum {
    STARTUP_MILLISECONDS = 60000,
    HANDLE_POINTER_OFFSET = 8, /* In g_CLREngineMetrics. */
};

static const wchar_t *event_name(Arena *arena, ProcessId process)
{
    return wide_text(arena, arena_format(arena, "TelestoStartupEvent_%08x", (unsigned)process));
}

bool startup_init(Startup *startup, ProcessId process, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    *startup = (Startup){.process = process_key(process),
                         .started = CreateEventW(NULL, true, false, event_name(&arena, process))};
    return startup->started || FAIL(error, "cannot create an event: %s", win32_last_error(&arena));
}

/* Does nothing if the runtime has not come that far. */
static void let_proceed(ProcessId id)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(handle_close)
    HANDLE process = OpenProcess(PROCESS_VM_READ | PROCESS_DUP_HANDLE, false, (DWORD)id);
    CLEANUP(handle_close) HANDLE event = NULL;
    uint64_t metrics = process_export(id, process_runtime(&arena, id), "g_CLREngineMetrics"), place;
    HANDLE theirs;
    if (metrics && process_read(process, metrics + HANDLE_POINTER_OFFSET, &place, sizeof place) &&
        process_read(process, place, &theirs, sizeof theirs) && handle_is_open(theirs) &&
        DuplicateHandle(process, theirs, GetCurrentProcess(), &event, EVENT_MODIFY_STATE, false, 0))
        SetEvent(event);
}

void startup_deinit(Startup *startup)
{
    if (startup->started) {
        handle_close(&startup->started);
        let_proceed(startup->process.id);
    }
    *startup = (Startup){0};
}

bool startup_is_awaited(ProcessKey process)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(handle_close)
    HANDLE event = OpenEventW(SYNCHRONIZE, false, event_name(&arena, process.id));
    return event;
}

bool startup_await(const Startup *startup)
{
    CLEANUP(handle_close) HANDLE process = process_open(startup->process.id);
    HANDLE sources[] = {startup->started, process};
    return WaitForMultipleObjects(COUNT_OF(sources), sources, false, STARTUP_MILLISECONDS) ==
           WAIT_OBJECT_0;
}
