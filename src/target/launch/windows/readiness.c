#include "target/launch/readiness.h"

#include "target/launch/environment.h"
#include "target/launch/windows/remote.h"

enum {
    YOUNG_MILLISECONDS = 3000,     /* Until this age, any process may yet start a runtime. */
    STARTING_MILLISECONDS = 20000, /* Until this age, one that has begun to may yet finish. */
    CHECK_MILLISECONDS = 5,
    TICKS_IN_MILLISECOND = 10000,
};

/* The debugging library would attach in spite of such a variable, and then report nothing. */
static const char *refusing_switch(ProcessId id)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    for (const char *const *name = debugging_switches; *name; name++) {
        const char *value = process_variable(&arena, id, *name);
        if (value && strcmp(value, "0") == 0)
            return *name;
    }
    return NULL;
}

static bool has_runtime(ProcessId id)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    return process_runtime(&arena, id).address;
}

bool process_accepts_debugger(ProcessId id)
{
    return has_runtime(id) && !refusing_switch(id);
}

static uint64_t age_in_milliseconds(ProcessKey process)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    uint64_t ticks = (uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime;
    return (ticks - MINIMUM(ticks, process.start_time)) / TICKS_IN_MILLISECOND;
}

static bool is_finalizer(ProcessId id)
{
    CLEANUP(handle_close)
    HANDLE thread = OpenThread(THREAD_QUERY_LIMITED_INFORMATION, false, (DWORD)id);
    wchar_t *name = NULL;
    bool is_it =
        SUCCEEDED(GetThreadDescription(thread, &name)) && wcscmp(name, L".NET Finalizer") == 0;
    LocalFree(name);
    return is_it;
}

/* The finalizer's thread comes after all that a debugger needs. */
static bool has_finalizer(ProcessId id)
{
    CLEANUP(vector_deinit) ProcessIds threads = {0};
    process_list_threads(id, &threads);
    VECTOR_EACH (thread, &threads)
        if (is_finalizer(*thread))
            return true;
    return false;
}

static bool may_be_starting(ProcessKey process)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    uint64_t age = age_in_milliseconds(process);
    if (age >= STARTING_MILLISECONDS || has_finalizer(process.id))
        return false;
    return age < YOUNG_MILLISECONDS || has_runtime(process.id) ||
           process_module_named(&arena, process.id, "hostfxr.dll").address;
}

static bool check_reachable(ProcessId id, Error *error)
{
    CLEANUP(handle_close) HANDLE process = process_open(id);
    if (!process)
        return FAIL(error, "%s",
                    GetLastError() == ERROR_ACCESS_DENIED
                        ? "it is another user's, or runs as an administrator"
                        : "there is no such process");
    BOOL is_32_bit = false, is_debugged = false;
    IsWow64Process(process, &is_32_bit);
    CheckRemoteDebuggerPresent(process, &is_debugged);
    return (!is_32_bit || FAIL(error, "it is a 32-bit process")) &&
           (!is_debugged || FAIL(error, "another debugger is attached to it"));
}

bool process_await_runtime(ProcessId id, Error *error)
{
    if (!check_reachable(id, error))
        return false;
    ProcessKey process = process_key(id);
    while (process_is_alive(process) && may_be_starting(process))
        Sleep(CHECK_MILLISECONDS);
    if (!process_is_alive(process))
        return FAIL(error, "it has ended");
    CLEANUP(arena_deinit) Arena arena = {0};
    if (!has_runtime(id))
        return FAIL(error, "%s",
                    process_module_named(&arena, id, "clr.dll").address
                        ? "it runs on .NET Framework, which ilk cannot debug"
                        : "it has no .NET runtime loaded");
    return !refusing_switch(id) ||
           FAIL(error, "its runtime does not accept debuggers, since %s is 0", refusing_switch(id));
}
