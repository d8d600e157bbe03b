#include "agent/server.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "agent/address.h"
#include "agent/bodies.h"

static int listener;
static struct sockaddr_un address;
static atomic_bool is_retired;

/* An abstract socket has no file permissions, so the peer's user id must be checked. */
static bool is_trusted(int connection)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == geteuid() || peer.uid == 0);
}

/* Retries on EINTR, which stopping the process can cause. */
static bool receive(int connection, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(connection, (uint8_t *)bytes + done, size - done, 0);
        if (!count || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool serve_request(ICorProfilerInfo4 *info, int connection)
{
    AgentRequest request;
    if (!receive(connection, &request, sizeof request) || !request.method_count)
        return false;
    uint8_t *methods = malloc(request.size);
    if (!methods || !receive(connection, methods, request.size) || is_retired) {
        free(methods);
        return false;
    }
    HRESULT result = bodies_replace(info, &request, methods);
    return send(connection, &result, sizeof result, MSG_NOSIGNAL) == sizeof result;
}

static void *serve(void *info)
{
    pthread_setname_np(pthread_self(), "ilk agent");
    for (;;) {
        int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0 && errno != EINTR && errno != ECONNABORTED)
            break;
        while (is_trusted(connection) && serve_request(info, connection))
            continue;
        close(connection);
        if (!is_retired)
            bodies_revert(info);
    }
    close(listener);
    return NULL;
}

/* Blocks all signals in the new thread, so that it takes none of the program's. */
static bool start_thread(ICorProfilerInfo4 *info)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool is_started = !pthread_create(&thread, NULL, serve, info) && !pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_started;
}

HRESULT server_start(ICorProfilerInfo4 *info, const char *name, size_t name_size)
{
    socklen_t size = name ? agent_socket_address(&address, name, name_size) : 0;
    if (!size)
        return E_FAIL;
    listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 1) == 0 &&
        start_thread(info))
        return S_OK;
    close(listener);
    return E_FAIL;
}

void server_retire(void)
{
    is_retired = true;
    if (*address.sun_path)
        unlink(address.sun_path);
}
