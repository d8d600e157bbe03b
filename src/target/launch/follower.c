#include "target/launch/follower.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include "base/cursor.h"
#include "base/guid.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/path.h"
#include "os/file.h"
#include "target/launch/diagnostics.h"
#include "target/launch/procfs.h"

/* From the runtime's "Diagnostic IPC Protocol". A runtime opens each connection with a magic word,
 * a GUID for itself and its process's id. It takes one command there, and then connects again. */
#define GREETING_MAGIC SPAN("ADVR_V1\0")

enum {
    GREETING_SIZE = 34
};

struct Follower {
    Listener listener;
    int poller;
    VECTOR(int) connections;
    Map runtimes; /* Those that have been here before. */
    Map waiting;  /* The connection of each process that has been taken, by its id. */
};

static void watch(Follower *follower, int descriptor)
{
    struct epoll_event event = {.events = EPOLLIN, .data.fd = descriptor};
    epoll_ctl(follower->poller, EPOLL_CTL_ADD, descriptor, &event);
}

void follower_announce(const Listener *listener, Environment *environment, Arena *arena)
{
    environment_extend(environment, arena,
                       arena_format(arena, "DOTNET_DiagnosticPorts=%s", listener->path));
    /* A server from an earlier build would start processes that never call us. */
    environment_change(environment, "MSBUILDDISABLENODEREUSE=1");
    environment_change(environment, "DOTNET_CLI_USE_MSBUILD_SERVER=0");
}

/* The supervisor may take a connection first, so accepting one must not wait. */
Follower *follower_create(int socket, Error *error)
{
    Follower *follower = memory_allocate(1, sizeof *follower);
    *follower = (Follower){.listener.socket = socket, .poller = epoll_create1(EPOLL_CLOEXEC)};
    if (follower->poller < 0 || fcntl(socket, F_SETFL, O_NONBLOCK) != 0) {
        error_format(error, "cannot wait on sockets: %s", strerror(errno));
        follower_destroy(follower);
        return NULL;
    }
    watch(follower, socket);
    return follower;
}

void follower_destroy(Follower *follower)
{
    if (!follower)
        return;
    stream_close(&follower->listener.socket);
    VECTOR_EACH (connection, &follower->connections)
        stream_close(connection);
    stream_close(&follower->poller);
    vector_deinit(&follower->connections);
    map_deinit(&follower->runtimes);
    map_deinit(&follower->waiting);
    free(follower);
}

int follower_descriptor(const Follower *follower)
{
    return follower->poller;
}

static void accept_connection(Follower *follower)
{
    int connection = listener_accept(&follower->listener);
    if (connection < 0)
        return;
    VECTOR_PUSH(&follower->connections, connection);
    watch(follower, connection);
}

/* A connection on which we have nothing to say stays open, or its runtime would call at once. */
static pid_t read_greeting(Follower *follower, int connection)
{
    uint8_t bytes[GREETING_SIZE];
    ssize_t size = recv(connection, bytes, sizeof bytes, MSG_WAITALL);
    Cursor greeting = cursor_over(span_make(bytes, (size_t)MAXIMUM(size, 0)));
    Span magic = cursor_span(&greeting, GREETING_MAGIC.size);
    Span runtime = cursor_span(&greeting, sizeof(Guid));
    pid_t process = (pid_t)cursor_u64(&greeting);
    if (greeting.failed || !span_equal(magic, GREETING_MAGIC)) {
        VECTOR_REMOVE_IF(each, &follower->connections, *each == connection);
        stream_close(&connection);
        return 0;
    }
    if (map_insert(&follower->runtimes, runtime)->value++)
        return 0;
    map_put(&follower->waiting, MAP_KEY(process), (uint64_t)connection);
    return process;
}

pid_t follower_take(Follower *follower)
{
    struct epoll_event event;
    if (epoll_wait(follower->poller, &event, 1, 0) != 1)
        return 0;
    if (event.data.fd != follower->listener.socket)
        return read_greeting(follower, event.data.fd);
    accept_connection(follower);
    return 0;
}

void follower_release(Follower *follower, pid_t process)
{
    CLEANUP(buffer_deinit) Buffer command = {0};
    diagnostics_write_command(&command, DIAGNOSTICS_RESUME_RUNTIME, (Span){0});
    int connection = (int)map_get(&follower->waiting, MAP_KEY(process));
    VECTOR_EACH (each, &follower->connections)
        if (*each == connection)
            send(connection, command.data, command.size, MSG_NOSIGNAL);
}

/* A version of the SDK has dotnet.dll at its top, and a restored package has this file. */
static bool is_in_sdk_or_package(Arena *arena, Span path)
{
    while (span_find(path, '/') < path.size) {
        path.size = span_find_last(path, '/');
        if (file_exists(arena_format(arena, "%.*s/dotnet.dll", SPAN_ARGS(path))) ||
            file_exists(arena_format(arena, "%.*s/.nupkg.metadata", SPAN_ARGS(path))))
            return true;
    }
    return false;
}

ProcessRole process_role(pid_t process, bool is_the_command)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    Span entry = span_of(process_program(&arena, process));
    if (entry.size && (is_the_command || span_is(path_stem(entry), "testhost") ||
                       !is_in_sdk_or_package(&arena, entry)))
        return ROLE_USER_CODE;
    return span_starts_with(path_name(entry), SPAN("VBCSCompiler")) ? ROLE_BUILD_SERVER
                                                                    : ROLE_BUILD_TOOL;
}
