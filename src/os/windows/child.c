/* The socket is a pair of pipes, which are the child's standard input and output. */
#include "os/child.h"

#include "os/real_path.h"
#include "os/windows/spawn.h"
#include "os/windows/streams.h"

/* An editor may keep ilk in a job that it kills at its end. The child leaves that job, if it may.
 */
static bool spawn_self(const char *argument, HANDLE input, HANDLE output,
                       PROCESS_INFORMATION *started, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    SpawnRequest request = {path_of_own_executable(&arena), (const char *[]){"ilk", argument, NULL},
                            .streams = {input, output},
                            .flags = DETACHED_PROCESS | CREATE_BREAKAWAY_FROM_JOB};
    if (spawn(&request, started, error))
        return true;
    request.flags = DETACHED_PROCESS;
    return spawn(&request, started, error);
}

bool child_start_self(ChildProcess *child, const char *argument, Stream *socket, Error *error)
{
    *child = (ChildProcess){0};
    CLEANUP(handle_close) HANDLE their_input = NULL, their_output = NULL;
    HANDLE to_child = NULL, from_child = NULL;
    PROCESS_INFORMATION started;
    bool is_started = pipe_create(&their_input, &to_child, true, error) &&
                      pipe_create(&from_child, &their_output, true, error) &&
                      spawn_self(argument, their_input, their_output, &started, error);
    *socket = stream_of_handles(from_child, to_child, true);
    if (!is_started) {
        stream_close(socket);
        return false;
    }
    CloseHandle(started.hThread);
    *child = (ChildProcess){(int)started.dwProcessId, .handle = started.hProcess};
    return true;
}

/* A crash gives a status with the highest bit set. */
bool child_reap(ChildProcess *child, uint32_t milliseconds)
{
    if (WaitForSingleObject(child->handle, milliseconds) == WAIT_TIMEOUT)
        return false;
    DWORD code = 0;
    GetExitCodeProcess(child->handle, &code);
    handle_close(&child->handle);
    child->id = 0;
    child->exit_code = MAXIMUM((int)code, 0);
    return true;
}

void child_kill(const ChildProcess *child)
{
    if (child->id)
        TerminateProcess(child->handle, STATUS_CONTROL_C_EXIT);
}

bool child_is_suspended(const ChildProcess *child)
{
    (void)child;
    return false;
}

/* No dialogue about a crash may keep the child, and so the debugged process, waiting. */
Stream child_take_socket(void)
{
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    Stream socket = stream_take_standard(STANDARD_INPUT),
           output = stream_take_standard(STANDARD_OUTPUT);
    if (stream_is_open(socket) && stream_is_open(output)) {
        StreamState *state = stream_state(socket);
        state->writing = stream_handle(output);
        state->is_overlapped_pipe = GetFileType(state->reading) == FILE_TYPE_PIPE;
        *stream_state(output) = (StreamState){0};
    }
    stream_close(&output);
    return socket;
}

/* The child never had its parent's. */
void child_release_error_stream(void)
{
}
