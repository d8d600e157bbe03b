#include "os/interactive/linux/resize_watch.h"

#include <signal.h>
#include <sys/signalfd.h>

#include "os/linux/descriptors.h"

void resize_watch_init(ResizeWatch *watch)
{
    sigset_t resize;
    sigemptyset(&resize);
    sigaddset(&resize, SIGWINCH);
    pthread_sigmask(SIG_BLOCK, &resize, NULL);
    watch->notices = stream_of(signalfd(-1, &resize, SFD_CLOEXEC | SFD_NONBLOCK));
}

void resize_watch_deinit(ResizeWatch *watch)
{
    stream_close(&watch->notices);
}

Waitable resize_watch_waitable(const ResizeWatch *watch)
{
    return stream_waitable(watch->notices);
}

bool resize_watch_take(const ResizeWatch *watch)
{
    struct signalfd_siginfo signalled;
    return stream_read_exactly(watch->notices, &signalled, sizeof signalled);
}
