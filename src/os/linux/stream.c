#include "os/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 1 << 16
};

void stream_close(int *descriptor)
{
    if (*descriptor > 0)
        close(*descriptor);
    *descriptor = -1;
}

bool stream_read(int descriptor, Buffer *bytes)
{
    uint8_t *room = buffer_extend(bytes, CHUNK_SIZE);
    ssize_t size;
    do
        size = read(descriptor, room, CHUNK_SIZE);
    while (size < 0 && errno == EINTR);
    bytes->size -= CHUNK_SIZE - (size_t)MAXIMUM(size, 0);
    if (!size)
        errno = 0;
    return size > 0;
}

bool stream_write(int descriptor, Span bytes)
{
    while (bytes.size) {
        ssize_t written = write(descriptor, bytes.data, bytes.size);
        if (written < 0 && errno != EINTR)
            return false;
        bytes = span_skip(bytes, (size_t)MAXIMUM(written, 0));
    }
    return true;
}

void stream_end_writing(int socket)
{
    if (socket > 0)
        shutdown(socket, SHUT_WR);
}

void streams_fill_standard(void)
{
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDWR);
    while (descriptor >= 0 && descriptor < STANDARD_STREAM_COUNT);
    stream_close(&descriptor);
}

int stream_take_standard(int standard)
{
    int taken = fcntl(standard, F_DUPFD_CLOEXEC, STANDARD_STREAM_COUNT);
    close(standard);
    streams_fill_standard();
    return taken;
}

static int open_socket(const char *path, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    snprintf(address->sun_path, sizeof address->sun_path, "%s", path);
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
}

/* A socket's path is short, so it cannot follow TMPDIR wherever that leads. */
bool listener_init(Listener *listener, Error *error)
{
    *listener = (Listener){.folder = P_tmpdir "/ilk-XXXXXX"};
    if (!mkdtemp(listener->folder))
        return FAIL(error, "cannot create a folder in " P_tmpdir ": %s", strerror(errno));
    snprintf(listener->path, sizeof listener->path, "%s/socket", listener->folder);
    struct sockaddr_un address;
    listener->socket = open_socket(listener->path, &address);
    return (listener->socket >= 0 &&
            bind(listener->socket, (struct sockaddr *)&address, sizeof address) == 0 &&
            listen(listener->socket, SOMAXCONN) == 0) ||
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

int listener_accept(const Listener *listener)
{
    return accept4(listener->socket, NULL, NULL, SOCK_CLOEXEC);
}

int stream_connect(const char *path, Error *error)
{
    struct sockaddr_un address;
    int connection = open_socket(path, &address);
    if (connection < 0 || connect(connection, (struct sockaddr *)&address, sizeof address) != 0) {
        error_format(error, "cannot connect to %s: %s", path, strerror(errno));
        stream_close(&connection);
    }
    return connection;
}

/* One byte, with three descriptors beside it. */
typedef struct RightsMessage {
    struct msghdr message;
    struct iovec part;
    char byte;
    _Alignas(struct cmsghdr) char rights[CMSG_SPACE(sizeof(int[STANDARD_STREAM_COUNT]))];
} RightsMessage;

static struct cmsghdr *rights_message_init(RightsMessage *packet)
{
    *packet = (RightsMessage){.part = {&packet->byte, 1}};
    packet->message = (struct msghdr){.msg_iov = &packet->part,
                                      .msg_iovlen = 1,
                                      .msg_control = packet->rights,
                                      .msg_controllen = sizeof packet->rights};
    return (struct cmsghdr *)packet->rights;
}

bool streams_send_standard(int connection)
{
    const int streams[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    RightsMessage packet;
    struct cmsghdr *rights = rights_message_init(&packet);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof streams);
    memcpy(CMSG_DATA(rights), streams, sizeof streams);
    return sendmsg(connection, &packet.message, MSG_NOSIGNAL) == 1;
}

bool streams_receive(int connection, int streams[STANDARD_STREAM_COUNT])
{
    RightsMessage packet;
    const struct cmsghdr *rights = rights_message_init(&packet);
    size_t size = sizeof(int[STANDARD_STREAM_COUNT]);
    if (recvmsg(connection, &packet.message, MSG_CMSG_CLOEXEC) != 1 ||
        rights->cmsg_len != CMSG_LEN(size))
        return false;
    memcpy(streams, CMSG_DATA(rights), size);
    return true;
}
