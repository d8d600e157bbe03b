#include "os/windows/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

#include "base/memory.h"
#include "os/windows/console.h"

enum {
    CHUNK_SIZE = 1 << 16
};

Stream stream_of_handles(HANDLE reading, HANDLE writing, bool is_overlapped_pipe)
{
    if (!handle_is_open(reading) && !handle_is_open(writing))
        return (Stream){0};
    StreamState *state = memory_allocate(1, sizeof *state);
    *state = (StreamState){reading, writing, .is_overlapped_pipe = is_overlapped_pipe};
    return (Stream){(intptr_t)state};
}

HANDLE stream_handle(Stream stream)
{
    const StreamState *state = stream_state(stream);
    return !state ? NULL : state->writing ? state->writing : state->reading;
}

void stream_close(Stream *stream)
{
    StreamState *state = stream_state(*stream);
    *stream = (Stream){0};
    if (!state)
        return;
    if (state->is_probing) {
        HANDLE pipe = state->is_overlapped_pipe ? state->reading : state->writing;
        CancelIoEx(pipe, &state->probe);
        GetOverlappedResult(pipe, &state->probe, &(DWORD){0}, true);
    }
    if (state->writing != state->reading)
        handle_close(&state->writing);
    if (state->probe.hEvent != state->reading)
        handle_close(&state->probe.hEvent);
    handle_close(&state->reading);
    free(state);
}

bool stream_open_pipe(Stream *reading, Stream *writing, Error *error)
{
    HANDLE from, to;
    if (!pipe_create(&from, &to, false, error))
        return false;
    *reading = stream_of_handles(from, NULL, true);
    *writing = stream_of_handles(NULL, to, false);
    return true;
}

bool stream_open_feed(Stream *reading, Stream *writing, Error *error)
{
    HANDLE from, to;
    if (!CreatePipe(&from, &to, NULL, CHUNK_SIZE))
        return FAIL(error, "cannot create a pipe");
    SetNamedPipeHandleState(to, &(DWORD){PIPE_NOWAIT}, NULL, NULL);
    *reading = stream_of_handles(from, NULL, false);
    *writing = stream_of_handles(NULL, to, false);
    return true;
}

Stream stream_open_null(void)
{
    HANDLE device = open_shared("NUL", GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0);
    return stream_of_handles(device, device, false);
}

Waitable stream_waitable(Stream stream)
{
    return (Waitable){stream.opaque};
}

static size_t read_some(Stream stream, void *bytes, size_t room)
{
    const StreamState *state = stream_state(stream);
    errno = EBADF;
    return state ? handle_read_some(state->reading, state->is_overlapped_pipe, bytes, room) : 0;
}

bool stream_read(Stream stream, Buffer *bytes)
{
    size_t size = read_some(stream, buffer_extend(bytes, CHUNK_SIZE), CHUNK_SIZE);
    bytes->size -= CHUNK_SIZE - size;
    return size;
}

bool stream_read_exactly(Stream stream, void *bytes, size_t size)
{
    size_t done = 0;
    for (size_t count = 1; done < size && count; done += count)
        count = read_some(stream, (char *)bytes + done, size - done);
    return done == size;
}

bool stream_write(Stream stream, Span bytes)
{
    const StreamState *state = stream_state(stream);
    errno = EPIPE;
    return state && state->writing &&
           handle_write(state->writing, state->is_overlapped_pipe, bytes);
}

/* Only a stream of two pipes, as child_start_self gives, can be closed by halves. */
void stream_end_writing(Stream socket)
{
    StreamState *state = stream_state(socket);
    if (state && state->writing != state->reading)
        handle_close(&state->writing);
}

/* A handle for appending may not change the file's size, so this takes another. */
bool stdio_truncate(FILE *file)
{
    HANDLE own = handle_of_descriptor(_fileno(file));
    if (GetFileType(own) != FILE_TYPE_DISK)
        return true;
    CLEANUP(handle_close)
    HANDLE writer =
        ReOpenFile(own, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0);
    return win32_succeeded(handle_is_open(writer) && SetEndOfFile(writer));
}

/* The standard streams. */

Stream stream_standard(StandardStream standard)
{
    static StreamState states[STANDARD_STREAM_COUNT];
    states[standard].reading = states[standard].writing = standard_handle(standard);
    return (Stream){(intptr_t)&states[standard]};
}

static void point_at_null(StandardStream standard)
{
    int device = _open("NUL", O_RDWR | O_BINARY);
    if (device != (int)standard) {
        _dup2(device, (int)standard);
        _close(device);
    }
    SetStdHandle(standard_handle_number(standard), handle_of_descriptor((int)standard));
}

void streams_fill_standard(void)
{
    for (StandardStream each = 0; each < STANDARD_STREAM_COUNT; each++)
        if (!handle_is_open(standard_handle(each)))
            point_at_null(each);
}

Stream stream_take_standard(StandardStream standard)
{
    HANDLE self = GetCurrentProcess(), taken = NULL;
    DuplicateHandle(self, standard_handle(standard), self, &taken, 0, false, DUPLICATE_SAME_ACCESS);
    point_at_null(standard);
    return stream_of_handles(taken, taken, false);
}
