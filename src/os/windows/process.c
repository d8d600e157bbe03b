#include "os/process.h"

#include "base/path.h"
#include "os/windows/control_events.h"
#include "os/windows/spawn.h"
#include "os/windows/streams.h"

enum {
    SIGNAL_CHECK_MILLISECONDS = 20
};

/* False if a held signal or a cancellation comes before the end. */
static bool collect(Stream from_child, Cancellation cancellation, Buffer *output)
{
    while (!held_signal_is_pending() && !cancellation_is_asked(cancellation))
        if (wait_for(stream_waitable(from_child), SIGNAL_CHECK_MILLISECONDS) &&
            !stream_read(from_child, output))
            return !held_signal_is_pending();
    return false;
}

static bool check_status(const char *program, HANDLE process, Error *error)
{
    DWORD code = EXIT_FAILURE;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &code);
    Span name = path_name(span_of(program));
    return !code || FAIL(error, "%.*s exited with %d", SPAN_ARGS(name), (int)code);
}

bool process_run(const char *const *words, const char *folder, Cancellation cancellation,
                 Buffer *output, Error *error)
{
    CLEANUP(stream_close) Stream from_child = {0}, to_us = {0}, nothing = stream_open_null();
    if (!stream_open_pipe(&from_child, &to_us, error))
        return false;
    SpawnRequest request = {
        words[0], words, .folder = folder, .flags = CREATE_SUSPENDED | CREATE_NO_WINDOW,
        .streams = {stream_handle(nothing), stream_handle(to_us), stream_handle(to_us)}};
    PROCESS_INFORMATION started;
    if (!spawn(&request, &started, error))
        return false;
    CLEANUP(handle_close) HANDLE process = started.hProcess, thread = started.hThread;
    CLEANUP(handle_close) HANDLE leash = leash_create(process, true);
    stream_close(&to_us);
    ResumeThread(thread);
    if (collect(from_child, cancellation, output))
        return check_status(words[0], process, error);
    TerminateJobObject(leash, EXIT_FAILURE);
    TerminateProcess(process, EXIT_FAILURE);
    WaitForSingleObject(process, INFINITE);
    return FAIL(error, "interrupted");
}
