#include "agent/system.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <unistd.h>

#include "agent/linux/address.h"

enum {
    STACK_SIZE = 8 << 20
};

static int listener, connection;
static struct sockaddr_un address;
static void (*serve_debugger)(void);
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* An abstract socket has no file permissions, so the peer's user id must be checked. */
static bool is_trusted(void)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == geteuid() || peer.uid == 0);
}

/* Retries on EINTR, which stopping the process can cause. */
bool connection_receive(void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(connection, (uint8_t *)bytes + done, size - done, 0);
        if (!count || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool connection_send(const void *bytes, size_t size)
{
    return send(connection, bytes, size, MSG_NOSIGNAL) == (ssize_t)size;
}

static void *serve(void *unused)
{
    pthread_setname_np(pthread_self(), "ilk agent");
    for (;;) {
        connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0 && errno != EINTR && errno != ECONNABORTED)
            break;
        if (is_trusted())
            serve_debugger();
        close(connection);
    }
    close(listener);
    return unused;
}

/* Blocks all signals in the new thread, so that it takes none of the program's. The runtime's code
 * runs on it, for which musl's usual stack is too small. */
static bool start_thread(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    bool is_started = !pthread_create(&thread, &attributes, serve, NULL) && !pthread_detach(thread);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_started;
}

bool listener_start(const char *name, size_t name_size, void (*serve_one)(void))
{
    socklen_t size = agent_socket_address(&address, name, name_size);
    if (!size)
        return false;
    serve_debugger = serve_one;
    listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 1) == 0 &&
        start_thread())
        return true;
    close(listener);
    return false;
}

void listener_unlink(void)
{
    if (*address.sun_path)
        unlink(address.sun_path);
}

void agent_lock(void)
{
    pthread_mutex_lock(&lock);
}

void agent_unlock(void)
{
    pthread_mutex_unlock(&lock);
}
