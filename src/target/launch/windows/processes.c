#include "target/launch/windows/remote.h"

#include <errno.h>
#include <psapi.h>
#include <tlhelp32.h>

#include "os/global_lock.h"
#include "os/windows/streams.h"

enum {
    MOST_PROCESSES = 1 << 15,
    SAMPLE_MILLISECONDS = 40, /* The system counts a thread's time in ticks of about 16. */
};

typedef struct Times {
    uint64_t start, end, in_kernel, in_user;
} Times;

typedef BOOL WINAPI TimesReader(HANDLE, FILETIME *, FILETIME *, FILETIME *, FILETIME *);

/* Zeroed if they cannot be read. */
static Times times_of(TimesReader *read, HANDLE handle)
{
    FILETIME parts[4] = {0};
    Times times;
    read(handle, &parts[0], &parts[1], &parts[2], &parts[3]);
    memcpy(&times, parts, sizeof times);
    return times;
}

/* Null unless the process with that id is still the same one. */
static HANDLE open_by_key(ProcessKey key, DWORD access)
{
    HANDLE process = OpenProcess(access | PROCESS_QUERY_LIMITED_INFORMATION, false, (DWORD)key.id);
    if (times_of(GetProcessTimes, process).start != key.start_time)
        handle_close(&process);
    return process;
}

ProcessKey process_key(ProcessId id)
{
    CLEANUP(handle_close)
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, false, (DWORD)id);
    return (ProcessKey){id, times_of(GetProcessTimes, process).start};
}

const bool process_dies_with_debugger = true;

bool process_is_alive(ProcessKey key)
{
    CLEANUP(handle_close) HANDLE process = open_by_key(key, SYNCHRONIZE);
    return process && WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
}

void process_kill(ProcessKey process)
{
    CLEANUP(handle_close) HANDLE handle = open_by_key(process, PROCESS_TERMINATE);
    if (handle)
        TerminateProcess(handle, EXIT_FAILURE);
}

void process_terminate(ProcessKey process)
{
    process_kill(process);
}

bool process_send_signal(ProcessId id, int number)
{
    (void)id;
    (void)number;
    errno = ENOSYS;
    return false;
}

Stream process_open_end(ProcessId id)
{
    return stream_of_handles(OpenProcess(SYNCHRONIZE, false, (DWORD)id), NULL, false);
}

void process_list_all(ProcessIds *processes)
{
    DWORD size = 0;
    VECTOR_RESERVE(processes, processes->count + MOST_PROCESSES);
    EnumProcesses((DWORD *)processes->items + processes->count, MOST_PROCESSES * sizeof(DWORD),
                  &size);
    processes->count += size / sizeof(DWORD);
}

/* A running program's file can be renamed, and this name follows it. */
const char *process_executable_link(Arena *arena, ProcessId id)
{
    const char *path = process_executable(arena, id);
    return path ? path : "";
}

/* Threads. */

void process_list_threads(ProcessId id, ProcessIds *threads)
{
    CLEANUP(handle_close) HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 entry = {.dwSize = sizeof entry};
    for (bool has = Thread32First(snapshot, &entry); has; has = Thread32Next(snapshot, &entry))
        if (entry.th32OwnerProcessID == (DWORD)id)
            VECTOR_PUSH(threads, (ProcessId)entry.th32ThreadID);
}

static Times thread_times(ProcessId thread)
{
    CLEANUP(handle_close)
    HANDLE handle = OpenThread(THREAD_QUERY_INFORMATION, false, (DWORD)thread);
    return times_of(GetThreadTimes, handle);
}

ProcessId process_main_thread(ProcessId id)
{
    CLEANUP(vector_deinit) ProcessIds threads = {0};
    process_list_threads(id, &threads);
    ProcessId oldest = threads.count ? threads.items[0] : 0;
    VECTOR_EACH (thread, &threads) {
        uint64_t start = thread_times(*thread).start;
        if (start && start < thread_times(oldest).start)
            oldest = *thread;
    }
    return oldest;
}

bool thread_is_asleep(ProcessId id, ProcessId thread)
{
    (void)id;
    Times before = thread_times(thread);
    Sleep(SAMPLE_MILLISECONDS);
    Times after = thread_times(thread);
    return before.in_kernel + before.in_user == after.in_kernel + after.in_user;
}

/* The temporary folder, which the runtime does not need here. */

static char own_temporary_folder[4 * MAX_PATH];

static void find_temporary_folder(void)
{
    uv_os_tmpdir(own_temporary_folder, &(size_t){sizeof own_temporary_folder});
}

const char *temporary_folder(const char *setting)
{
    static Once once;
    (void)setting;
    run_once(&once, find_temporary_folder);
    return own_temporary_folder;
}
