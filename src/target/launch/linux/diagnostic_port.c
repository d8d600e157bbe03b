#include "target/launch/linux/diagnostic_port.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include "base/cursor.h"
#include "base/guid.h"
#include "base/map.h"
#include "base/memory.h"
#include "os/linux/descriptors.h"
#include "target/launch/diagnostics.h"

/* From the runtime's "Diagnostic IPC Protocol". A runtime opens each connection with a magic word,
 * a GUID for itself and its process's id. It takes one command there, and then connects again. */
#define GREETING_MAGIC SPAN("ADVR_V1\0")

enum {
    GREETING_SIZE = 34
};

struct DiagnosticPort {
    Listener listener;
    int poller;
    VECTOR(int) connections;
    Map runtimes; /* The GUIDs of the runtimes that have connected before. */
    Map waiting;  /* The connection of each process that has been taken, by its id. */
};

static void watch(DiagnosticPort *port, int descriptor)
{
    struct epoll_event event = {.events = EPOLLIN, .data.fd = descriptor};
    epoll_ctl(port->poller, EPOLL_CTL_ADD, descriptor, &event);
}

void diagnostic_port_announce(const Listener *listener, Environment *environment, Arena *arena)
{
    environment_extend(environment, arena,
                       arena_format(arena, "DOTNET_DiagnosticPorts=%s", listener->path));
    /* A server from an earlier build would start processes that never call us. */
    environment_change(environment, "MSBUILDDISABLENODEREUSE=1");
    environment_change(environment, "DOTNET_CLI_USE_MSBUILD_SERVER=0");
}

/* The supervisor may take a connection first, so accepting one must not wait. */
DiagnosticPort *diagnostic_port_create(Stream socket, Error *error)
{
    DiagnosticPort *port = memory_allocate(1, sizeof *port);
    *port = (DiagnosticPort){.listener.socket = socket, .poller = epoll_create1(EPOLL_CLOEXEC)};
    if (port->poller < 0 || fcntl(stream_descriptor(socket), F_SETFL, O_NONBLOCK) != 0) {
        error_format(error, "cannot wait on sockets: %s", strerror(errno));
        diagnostic_port_destroy(port);
        return NULL;
    }
    watch(port, stream_descriptor(socket));
    return port;
}

void diagnostic_port_destroy(DiagnosticPort *port)
{
    if (!port)
        return;
    stream_close(&port->listener.socket);
    VECTOR_EACH (connection, &port->connections)
        descriptor_release(connection);
    descriptor_release(&port->poller);
    vector_deinit(&port->connections);
    map_deinit(&port->runtimes);
    map_deinit(&port->waiting);
    free(port);
}

Waitable diagnostic_port_waitable(const DiagnosticPort *port)
{
    return waitable_of(port->poller);
}

static void accept_connection(DiagnosticPort *port)
{
    int connection = stream_descriptor(listener_accept(&port->listener));
    if (connection < 0)
        return;
    VECTOR_PUSH(&port->connections, connection);
    watch(port, connection);
}

/* A connection that needs no command is kept open, or its runtime would reconnect at once. */
static ProcessId read_greeting(DiagnosticPort *port, int connection)
{
    uint8_t bytes[GREETING_SIZE];
    ssize_t size = recv(connection, bytes, sizeof bytes, MSG_WAITALL);
    Cursor greeting = cursor_over(span_make(bytes, (size_t)MAXIMUM(size, 0)));
    Span magic = cursor_span(&greeting, GREETING_MAGIC.size);
    Span runtime = cursor_span(&greeting, sizeof(Guid));
    ProcessId process = (ProcessId)cursor_u64(&greeting);
    if (greeting.failed || !span_equal(magic, GREETING_MAGIC)) {
        VECTOR_REMOVE_IF(each, &port->connections, *each == connection);
        descriptor_release(&connection);
        return 0;
    }
    if (map_insert(&port->runtimes, runtime)->value++)
        return 0;
    map_put(&port->waiting, MAP_KEY(process), (uint64_t)connection);
    return process;
}

ProcessId diagnostic_port_take(DiagnosticPort *port)
{
    struct epoll_event event;
    if (epoll_wait(port->poller, &event, 1, 0) != 1)
        return 0;
    if (event.data.fd != stream_descriptor(port->listener.socket))
        return read_greeting(port, event.data.fd);
    accept_connection(port);
    return 0;
}

void diagnostic_port_release(DiagnosticPort *port, ProcessId process)
{
    CLEANUP(buffer_deinit) Buffer command = {0};
    diagnostics_write_command(&command, DIAGNOSTICS_RESUME_RUNTIME, (Span){0});
    int connection = (int)map_get(&port->waiting, MAP_KEY(process));
    VECTOR_EACH (each, &port->connections)
        if (*each == connection)
            send(connection, command.data, command.size, MSG_NOSIGNAL);
}
