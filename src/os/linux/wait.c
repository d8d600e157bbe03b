#include "os/wait.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>

#include "os/linux/descriptors.h"

size_t wait_for_any(const Waitable *waitables, size_t count, int milliseconds)
{
    assert(count <= MOST_WAITABLES);
    struct pollfd watched[MOST_WAITABLES];
    for (size_t i = 0; i < count; i++)
        watched[i] = (struct pollfd){.fd = waitable_descriptor(waitables[i]), .events = POLLIN};
    while (poll(watched, count, milliseconds) < 0 && errno == EINTR)
        continue;
    size_t ready = 0;
    while (ready < count && !watched[ready].revents)
        ready++;
    return ready;
}
