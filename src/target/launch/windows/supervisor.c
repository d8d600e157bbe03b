/* The system does the supervising here: each process that must die with ilk is on a leash
 * (os/windows/spawn.h). Only the diagnostic port needs a process that outlives ilk. */
#include "target/launch/supervisor.h"

#include "base/memory.h"
#include "os/child.h"
#include "os/windows/console.h"
#include "os/windows/spawn.h"
#include "os/windows/streams.h"
#include "target/launch/diagnostic_port.h"
#include "target/launch/windows/remote.h"
#include "target/launch_options.h"

enum {
    DYING_MILLISECONDS = 1000,
    SURVIVOR_CHECK_MILLISECONDS = 1000,
};

typedef struct Dependant {
    ProcessKey process;
    HANDLE leash;
} Dependant;

typedef struct Supervision {
    Stream program;               /* It reads the process's handle. */
    VECTOR(Dependant) dependants; /* What is killed with the program, itself first. */
    Stream to_stand_in;           /* The stand-in takes over the port once this is closed. */
    bool has_own_console;
} Supervision;

static bool start_stand_in(Supervision *state, const Listener *listener, Error *error)
{
    ChildProcess child;
    if (!child_start_self(&child, SUPERVISOR_OPTION, &state->to_stand_in, error))
        return false;
    handle_close(&child.handle);
    stream_offer(state->to_stand_in, span_make(listener->path, sizeof listener->path));
    return true;
}

/* A new process group ignores Ctrl-C. A program with streams of its own has a console of its own,
 * or none, and needs no window. */
static DWORD flags_for(const SupervisedCommand *command)
{
    if (command->streams)
        return GetConsoleMode(stream_handle(command->streams[STANDARD_OUTPUT]), &(DWORD){0})
                   ? 0
                   : CREATE_NO_WINDOW;
    return command->shares_process_group ? 0 : CREATE_NEW_PROCESS_GROUP;
}

bool supervisor_init(Supervisor *supervisor, const SupervisedCommand *command, Error *error)
{
    Supervision *state = memory_allocate(1, sizeof *state);
    *supervisor = (Supervisor){.state = state};
    SpawnRequest request = {command->path, command->arguments, command->environment,
                            command->folder, .flags = CREATE_SUSPENDED | flags_for(command)};
    for (StandardStream each = 0; each < STANDARD_STREAM_COUNT; each++)
        request.streams[each] =
            command->streams ? stream_handle(command->streams[each]) : standard_handle(each);
    PROCESS_INFORMATION started;
    if ((command->listener && !start_stand_in(state, command->listener, error)) ||
        !spawn(&request, &started, error))
        return false;
    CloseHandle(started.hThread);
    state->has_own_console = request.flags & CREATE_NO_WINDOW;
    state->program = stream_of_handles(started.hProcess, NULL, false);
    supervisor->program_id = (ProcessId)started.dwProcessId;
    supervisor_adopt(supervisor, process_key(supervisor->program_id));
    return true;
}

static void forget(Supervisor *supervisor)
{
    Supervision *state = supervisor->state;
    if (state) {
        supervisor_spare(supervisor);
        vector_deinit(&state->dependants);
        stream_close(&state->program);
        stream_close(&state->to_stand_in);
    }
    free(state);
    *supervisor = (Supervisor){0};
}

void supervisor_deinit(Supervisor *supervisor)
{
    supervisor_kill(supervisor);
    if (supervisor->state)
        VECTOR_EACH (each, &supervisor->state->dependants)
            process_await_end(each->process, DYING_MILLISECONDS);
    forget(supervisor);
}

/* A program writes even to a pipe in its console's code page, and we read UTF-8. The thread makes
 * the call before its entry point, and the system's libraries have one address in every process. */
static void have_console_use_utf8(HANDLE thread)
{
    FARPROC set = GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "SetConsoleOutputCP");
    QueueUserAPC((PAPCFUNC)(void *)set, thread, CP_UTF8);
}

/* main_stack_enlarge may have replaced the first thread. */
void supervisor_start(const Supervisor *supervisor)
{
    CLEANUP(vector_deinit) ProcessIds threads = {0};
    process_list_threads(supervisor->program_id, &threads);
    VECTOR_EACH (id, &threads) {
        CLEANUP(handle_close)
        HANDLE thread = OpenThread(THREAD_SUSPEND_RESUME | THREAD_SET_CONTEXT, false, (DWORD)*id);
        if (supervisor->state->has_own_console)
            have_console_use_utf8(thread);
        ResumeThread(thread);
    }
}

void supervisor_adopt(const Supervisor *supervisor, ProcessKey descendant)
{
    CLEANUP(handle_close)
    HANDLE process =
        OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, false, (DWORD)descendant.id);
    VECTOR_PUSH(&supervisor->state->dependants,
                (Dependant){descendant, leash_create(process, false)});
}

/* With zero, it lets all of them go. */
static void release(Supervision *state, ProcessId id)
{
    VECTOR_EACH (each, &state->dependants)
        if (!id || each->process.id == id)
            leash_let_go(&each->leash);
    VECTOR_REMOVE_IF(each, &state->dependants, !id || each->process.id == id);
}

void supervisor_disown(const Supervisor *supervisor, ProcessKey descendant)
{
    release(supervisor->state, descendant.id);
}

void supervisor_spare(const Supervisor *supervisor)
{
    if (supervisor->state)
        release(supervisor->state, 0);
}

void supervisor_kill(const Supervisor *supervisor)
{
    if (supervisor->state)
        VECTOR_EACH (each, &supervisor->state->dependants)
            process_kill(each->process);
}

void supervisor_let_go(Supervisor *supervisor)
{
    forget(supervisor);
}

Waitable supervisor_waitable(const Supervisor *supervisor)
{
    return supervisor->state ? stream_waitable(supervisor->state->program) : NEVER_READY;
}

ProcessExit supervisor_wait(const Supervisor *supervisor)
{
    DWORD code = 0;
    wait_for(supervisor_waitable(supervisor), WAIT_FOREVER);
    GetExitCodeProcess(stream_handle(supervisor->state->program), &code);
    return (ProcessExit){.code = (int)code};
}

/* The stand-in. */

/* Any runtime that such a process starts would wait for an answer at the port. */
static bool is_port_inherited(const char *name)
{
    CLEANUP(vector_deinit) ProcessIds processes = {0};
    process_list_all(&processes);
    VECTOR_EACH (id, &processes) {
        CLEANUP(arena_deinit) Arena arena = {0};
        const char *ports = process_variable(&arena, *id, DIAGNOSTIC_PORTS_VARIABLE);
        if (ports && strstr(ports, name))
            return true;
    }
    return false;
}

bool supervisor_serve(void)
{
    CLEANUP(stream_close) Stream from_ilk = child_take_socket();
    Listener given = {0}, listener;
    Error ignored;
    if (!stream_read_exactly(from_ilk, given.path, sizeof given.path - 1))
        return false;
    SetCurrentDirectoryW(L"\\");
    for (char byte; stream_read_exactly(from_ilk, &byte, 1);)
        continue;
    if (!listener_init_beside(&listener, given.path, &ignored))
        return false;
    DiagnosticPort *port = diagnostic_port_create(&listener);
    while (is_port_inherited(given.path))
        while (wait_for(diagnostic_port_waitable(port), SURVIVOR_CHECK_MILLISECONDS))
            diagnostic_port_release(port, diagnostic_port_take(port));
    diagnostic_port_destroy(port);
    return true;
}
