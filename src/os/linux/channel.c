#include "os/channel.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

bool channel_init(Channel *channel, Error *error)
{
    *channel = (Channel){0};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, "cannot create a pipe: %s", strerror(errno));
    *channel = (Channel){ends[0], ends[1]};
    return true;
}

void channel_deinit(Channel *channel)
{
    if (channel->receiver != channel->sender) {
        close(channel->receiver);
        close(channel->sender);
    }
    *channel = (Channel){0};
}

void channel_send(const Channel *channel, const void *message, size_t size)
{
    int interrupted_errno = errno;
    while (write(channel->sender, message, size) < 0 && errno == EINTR)
        continue;
    errno = interrupted_errno;
}

void channel_close_sender(Channel *channel)
{
    close(channel->sender);
    channel->sender = NO_DESCRIPTOR;
}

bool channel_receive(const Channel *channel, void *message, size_t size)
{
    ssize_t received;
    do
        received = read(channel->receiver, message, size);
    while (received < 0 && errno == EINTR);
    return received == (ssize_t)size;
}

size_t wait_readable(const int *descriptors, size_t count, int milliseconds)
{
    assert(count <= MOST_WAITED_DESCRIPTORS);
    struct pollfd watched[MOST_WAITED_DESCRIPTORS];
    for (size_t i = 0; i < count; i++)
        watched[i] = (struct pollfd){.fd = descriptors[i], .events = POLLIN};
    while (poll(watched, count, milliseconds) < 0 && errno == EINTR)
        continue;
    size_t ready = 0;
    while (ready < count && !watched[ready].revents)
        ready++;
    return ready;
}

void wait_list_add(WaitList *list, int descriptor)
{
    assert(list->count < MOST_WAITED_DESCRIPTORS);
    list->descriptors[list->count++] = descriptor > 0 ? descriptor : NO_DESCRIPTOR;
}

Deadline deadline_in(uint32_t milliseconds)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (Deadline){(int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000 + milliseconds};
}

int deadline_remaining(Deadline deadline)
{
    int64_t remaining = deadline.milliseconds - deadline_in(0).milliseconds;
    return (int)MAXIMUM(MINIMUM(remaining, INT_MAX), 0);
}

bool semaphore_await(sem_t *semaphore, uint32_t milliseconds)
{
    int64_t end = deadline_in(milliseconds).milliseconds;
    struct timespec limit = {end / 1000, end % 1000 * 1000000};
    int failure;
    do
        failure = sem_clockwait(semaphore, CLOCK_MONOTONIC, &limit);
    while (failure && errno == EINTR);
    return !failure;
}
