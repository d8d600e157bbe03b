#include "os/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "os/linux/descriptors.h"

void stream_close(Stream *stream)
{
    if (stream_is_open(*stream))
        close(stream_descriptor(*stream));
    *stream = (Stream){0};
}

bool stream_open_pipe(Stream *reading, Stream *writing, Error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, "cannot create a pipe: %s", strerror(errno));
    *reading = stream_of(ends[0]);
    *writing = stream_of(ends[1]);
    return true;
}

bool stream_open_feed(Stream *reading, Stream *writing, Error *error)
{
    if (!stream_open_pipe(reading, writing, error))
        return false;
    fcntl(stream_descriptor(*writing), F_SETFL, O_NONBLOCK);
    return true;
}

Stream stream_open_null(void)
{
    return stream_of(open("/dev/null", O_RDWR | O_CLOEXEC));
}

Waitable stream_waitable(Stream stream)
{
    return waitable_of(stream_descriptor(stream));
}

bool stream_read(Stream stream, Buffer *bytes)
{
    return descriptor_read(stream_descriptor(stream), bytes);
}

bool stream_read_exactly(Stream stream, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = read(stream_descriptor(stream), (char *)bytes + done, size - done);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += (size_t)MAXIMUM(count, 0);
    }
    return true;
}

bool stream_write(Stream stream, Span bytes)
{
    return descriptor_write(stream_descriptor(stream), bytes);
}

void stream_end_writing(Stream socket)
{
    if (stream_is_open(socket))
        shutdown(stream_descriptor(socket), SHUT_WR);
}

bool stdio_truncate(FILE *file)
{
    return ftruncate(fileno(file), 0) == 0 || errno == EINVAL;
}

Stream stream_standard(StandardStream standard)
{
    return stream_of((int)standard);
}

void streams_fill_standard(void)
{
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDWR);
    while (descriptor >= 0 && descriptor < STANDARD_STREAM_COUNT);
    descriptor_release(&descriptor);
}

Stream stream_take_standard(StandardStream standard)
{
    int taken = system_duplicate((int)standard);
    close((int)standard);
    streams_fill_standard();
    return stream_of(taken);
}

static int open_socket(const char *path, int flags, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    snprintf(address->sun_path, sizeof address->sun_path, "%s", path);
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
}

/* A socket's path is short, so it cannot follow TMPDIR wherever that leads. */
bool listener_init(Listener *listener, Error *error)
{
    *listener = (Listener){.folder = P_tmpdir "/ilk-XXXXXX"};
    if (!mkdtemp(listener->folder))
        return FAIL(error, "cannot create a folder in " P_tmpdir ": %s", strerror(errno));
    snprintf(listener->path, sizeof listener->path, "%s/socket", listener->folder);
    struct sockaddr_un address;
    int descriptor = open_socket(listener->path, SOCK_NONBLOCK, &address);
    listener->socket = stream_of(descriptor);
    return (descriptor >= 0 && bind(descriptor, (struct sockaddr *)&address, sizeof address) == 0 &&
            listen(descriptor, SOMAXCONN) == 0) ||
           FAIL(error, "cannot listen on %s: %s", listener->path, strerror(errno));
}

void listener_deinit(Listener *listener)
{
    stream_close(&listener->socket);
    if (*listener->path) {
        unlink(listener->path);
        rmdir(listener->folder);
    }
    *listener = (Listener){0};
}

Waitable listener_waitable(const Listener *listener)
{
    return stream_waitable(listener->socket);
}

Stream listener_accept(const Listener *listener)
{
    return stream_of(accept4(stream_descriptor(listener->socket), NULL, NULL, SOCK_CLOEXEC));
}

Stream stream_connect(const char *path, Error *error)
{
    struct sockaddr_un address;
    int connection = open_socket(path, 0, &address);
    if (connection < 0 || connect(connection, (struct sockaddr *)&address, sizeof address) != 0) {
        error_format(error, "cannot connect to %s: %s", path, strerror(errno));
        descriptor_release(&connection);
    }
    return stream_of(connection);
}
