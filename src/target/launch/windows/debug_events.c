#include "target/launch/windows/debug_events.h"

#include <stdatomic.h>

#include "base/buffer.h"
#include "target/launch/debugging_library.h"
#include "target/launch/windows/remote.h"

enum {
    LAST_EVENT_MILLISECONDS = 20
};

// NOLINTBEGIN(*-int-to-ptr)

/* Makes a module of the process call the code at `replacement` in place of an imported function. */
static bool redirect_import(ProcessId id, uint64_t module, const char *name, uint64_t replacement)
{
    CLEANUP(handle_close)
    HANDLE process = OpenProcess(PROCESS_VM_OPERATION | PROCESS_VM_WRITE, false, (DWORD)id);
    void *pointer = (void *)process_import(id, module, name);
    DWORD before;
    return pointer &&
           VirtualProtectEx(process, pointer, sizeof replacement, PAGE_READWRITE, &before) &&
           WriteProcessMemory(process, pointer, &replacement, sizeof replacement, NULL) &&
           VirtualProtectEx(process, pointer, sizeof replacement, before, &before);
}

/* Gives the code's address in the process, or zero. */
static uint64_t inject_code(ProcessId id, Span code)
{
    CLEANUP(handle_close) HANDLE process = OpenProcess(PROCESS_ALL_ACCESS, false, (DWORD)id);
    void *place = VirtualAllocEx(process, NULL, code.size, MEM_COMMIT, PAGE_EXECUTE_READ);
    return place && WriteProcessMemory(process, place, code.data, code.size, NULL)
               ? (uintptr_t)place
               : 0;
}

// NOLINTEND(*-int-to-ptr)

/* A process that does not handle an exception exits with that exception's code. Under a debugger,
 * the runtime calls TerminateProcess with zero instead, and a parent would take that for success.
 * So the runtime gets a TerminateProcess that puts the code in place of a zero. */
static void keep_exit_code(ProcessId id, DWORD exit_code)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(handle_close) HANDLE process = process_open(id);
    uint64_t runtime = process_runtime(&arena, id).address, original;
    if (!process_read(process, process_import(id, runtime, "TerminateProcess"), &original,
                      sizeof original))
        return;
    CLEANUP(buffer_deinit) Buffer code = {0};
    buffer_add(&code, SPAN("\x85\xD2\x75\x05\xBA")); /* test edx, edx; jnz +5; mov edx, ... */
    buffer_u32(&code, exit_code);
    buffer_add(&code, SPAN("\xFF\x25\0\0\0\0")); /* jmp to the address that follows */
    buffer_u64(&code, original);
    uint64_t replacement = inject_code(id, buffer_span(&code));
    if (replacement)
        redirect_import(id, runtime, "TerminateProcess", replacement);
}

/* Only the library's thread for native events uses this. */
static DEBUG_EVENT last_event;

static BOOL WINAPI wait_for_event(DEBUG_EVENT *event, DWORD milliseconds)
{
    if (!WaitForDebugEvent(event, milliseconds))
        return false;
    last_event = *event;
    if (event->dwDebugEventCode == EXCEPTION_DEBUG_EVENT && !event->u.Exception.dwFirstChance)
        keep_exit_code((ProcessId)event->dwProcessId,
                       event->u.Exception.ExceptionRecord.ExceptionCode);
    return true;
}

typedef VECTOR(HANDLE) Handles;

/* SuspendThread only asks. Reading a thread's context waits until it has stopped. */
static void suspend_threads(ProcessId id, Handles *suspended)
{
    CLEANUP(vector_deinit) ProcessIds threads = {0};
    process_list_threads(id, &threads);
    VECTOR_EACH (each, &threads) {
        HANDLE thread = OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, false, (DWORD)*each);
        SuspendThread(thread);
        GetThreadContext(thread, &(CONTEXT){.ContextFlags = CONTEXT_CONTROL});
        VECTOR_PUSH(suspended, thread);
    }
}

static atomic_bool has_let_go;

bool debugging_library_has_let_go(void)
{
    return has_let_go;
}

/* The library stops being the debugger while the process runs, and even with an event that it has
 * taken and not answered. Such an exception can count as handled, so that a `throw` returns and the
 * runtime crashes: .NET 8 raises one for each `throw`. So the threads are held, and their last
 * exceptions are handed back. Answering an event a second time only fails. */
static BOOL WINAPI stop_debugging(DWORD id)
{
    CLEANUP(vector_deinit) Handles suspended = {0};
    suspend_threads((ProcessId)id, &suspended);
    do
        ContinueDebugEvent(id, last_event.dwThreadId, (DWORD)DBG_EXCEPTION_NOT_HANDLED);
    while (WaitForDebugEvent(&last_event, LAST_EVENT_MILLISECONDS));
    BOOL has_stopped = DebugActiveProcessStop(id);
    DWORD cause = GetLastError();
    VECTOR_EACH (thread, &suspended) {
        ResumeThread(*thread);
        handle_close(thread);
    }
    has_let_go = has_stopped;
    SetLastError(cause);
    return has_stopped;
}

bool debug_events_intercept(SharedLibrary *debugging_library, Error *error)
{
    ProcessId own = (ProcessId)GetCurrentProcessId();
    uint64_t module = (uintptr_t)debugging_library;
    return (redirect_import(own, module, "WaitForDebugEvent", (uintptr_t)wait_for_event) &&
            redirect_import(own, module, "DebugActiveProcessStop", (uintptr_t)stop_debugging)) ||
           FAIL(error, "it does not use the system's debugging calls as ilk expects");
}
