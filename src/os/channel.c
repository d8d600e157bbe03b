#include "os/channel.h"

#include <errno.h>

bool channel_init(Channel *channel, Error *error)
{
    *channel = (Channel){0};
    return stream_open_pipe(&channel->receiver, &channel->sender, error);
}

void channel_deinit(Channel *channel)
{
    stream_close(&channel->receiver);
    stream_close(&channel->sender);
}

/* A pipe takes a small write whole, so the messages of different threads do not mix. */
void channel_send(const Channel *channel, const void *message, size_t size)
{
    int interrupted_errno = errno;
    stream_offer(channel->sender, span_make(message, size));
    errno = interrupted_errno;
}

void channel_close_sender(Channel *channel)
{
    stream_close(&channel->sender);
}

bool channel_receive(const Channel *channel, void *message, size_t size)
{
    return stream_read_exactly(channel->receiver, message, size);
}

Waitable channel_waitable(const Channel *channel)
{
    return stream_waitable(channel->receiver);
}
