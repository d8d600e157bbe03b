#include "os/wait.h"

#include <assert.h>

#include "os/windows/streams.h"

static StreamState *state_of(Waitable waitable)
{
    return stream_state((Stream){waitable.opaque});
}

static bool is_ready_now(const StreamState *state)
{
    if (!state->is_overlapped_pipe)
        return WaitForSingleObject(state->reading, 0) != WAIT_TIMEOUT;
    DWORD available = 0;
    return !PeekNamedPipe(state->reading, NULL, 0, NULL, &available, NULL) || available;
}

/* A handle that is signalled once the stream may have become ready. */
static HANDLE alarm_of(StreamState *state)
{
    static char nothing;
    if (!state->is_overlapped_pipe)
        return state->reading;
    HANDLE event =
        state->probe.hEvent ? state->probe.hEvent : CreateEventW(NULL, true, false, NULL);
    if (state->is_probing && WaitForSingleObject(event, 0) == WAIT_TIMEOUT)
        return event;
    state->probe = (OVERLAPPED){.hEvent = event};
    state->is_probing = !ReadFile(state->reading, &nothing, 0, NULL, &state->probe) &&
                        GetLastError() == ERROR_IO_PENDING;
    if (!state->is_probing)
        SetEvent(event);
    return event;
}

static size_t first_ready(const Waitable *waitables, size_t count)
{
    size_t ready = 0;
    while (ready < count && !(waitables[ready].opaque && is_ready_now(state_of(waitables[ready]))))
        ready++;
    return ready;
}

static void await_alarm(const Waitable *waitables, size_t count, DWORD milliseconds)
{
    HANDLE alarms[MOST_WAITABLES];
    DWORD alarm_count = 0;
    for (size_t i = 0; i < count; i++)
        if (waitables[i].opaque)
            alarms[alarm_count++] = alarm_of(state_of(waitables[i]));
    if (alarm_count)
        WaitForMultipleObjects(alarm_count, alarms, false, milliseconds);
    else
        Sleep(milliseconds);
}

size_t wait_for_any(const Waitable *waitables, size_t count, int milliseconds)
{
    assert(count <= MOST_WAITABLES);
    bool is_endless = milliseconds == WAIT_FOREVER;
    for (Deadline deadline = deadline_in(is_endless ? 0 : (uint32_t)milliseconds);;) {
        size_t ready = first_ready(waitables, count);
        DWORD remaining = is_endless ? INFINITE : (DWORD)deadline_remaining(deadline);
        if (ready < count || !remaining)
            return ready;
        await_alarm(waitables, count, remaining);
    }
}
