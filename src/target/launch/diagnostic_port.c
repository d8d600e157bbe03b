#include "target/launch/diagnostic_port.h"

#include <stdlib.h>

#include "base/cursor.h"
#include "base/guid.h"
#include "base/map.h"
#include "base/memory.h"
#include "target/launch/diagnostics.h"

/* From the runtime's "Diagnostic IPC Protocol". A runtime opens each connection with a magic word,
 * a GUID for itself and its process's id. It takes one command there, and then connects again. */
#define GREETING_MAGIC SPAN("ADVR_V1\0")

enum {
    GREETING_SIZE = 34,
    GREETING_MILLISECONDS = 2000,
    ANSWER_MILLISECONDS = 2000,
};

typedef struct PortConnection {
    Stream stream;
    ProcessId waiting; /* The process, if this is its first connection. */
} PortConnection;

struct DiagnosticPort {
    Listener listener;
    VECTOR(PortConnection) connections;
    Map runtimes; /* The GUIDs of the runtimes that have connected before. */
};

void diagnostic_port_announce(const Listener *listener, Environment *environment, Arena *arena)
{
    environment_extend(environment, arena,
                       arena_format(arena, DIAGNOSTIC_PORTS_VARIABLE "=%s", listener->path));
    /* A server from an earlier build would start processes that never call us. */
    environment_change(environment, "MSBUILDDISABLENODEREUSE=1");
    environment_change(environment, "DOTNET_CLI_USE_MSBUILD_SERVER=0");
}

DiagnosticPort *diagnostic_port_create(const Listener *listener)
{
    DiagnosticPort *port = memory_allocate(1, sizeof *port);
    port->listener = *listener;
    return port;
}

void diagnostic_port_destroy(DiagnosticPort *port)
{
    if (!port)
        return;
    stream_close(&port->listener.socket);
    VECTOR_EACH (connection, &port->connections)
        stream_close(&connection->stream);
    vector_deinit(&port->connections);
    map_deinit(&port->runtimes);
    free(port);
}

Waitable diagnostic_port_waitable(const DiagnosticPort *port)
{
    return listener_waitable(&port->listener);
}

/* After its greeting, a runtime sends only the answer to a command, and then it hangs up. */
static void close_finished(DiagnosticPort *port)
{
    VECTOR_EACH (connection, &port->connections)
        if (is_ready(stream_waitable(connection->stream)))
            stream_close(&connection->stream);
    VECTOR_REMOVE_IF(each, &port->connections, !stream_is_open(each->stream));
}

static bool read_greeting(Stream stream, uint8_t bytes[GREETING_SIZE])
{
    return stream_is_open(stream) && wait_for(stream_waitable(stream), GREETING_MILLISECONDS) &&
           stream_read_exactly(stream, bytes, GREETING_SIZE) &&
           span_starts_with(span_make(bytes, GREETING_SIZE), GREETING_MAGIC);
}

/* A connection that needs no command is kept open, or its runtime would reconnect at once. */
ProcessId diagnostic_port_take(DiagnosticPort *port)
{
    Stream stream = listener_accept(&port->listener);
    uint8_t bytes[GREETING_SIZE];
    if (!read_greeting(stream, bytes)) {
        stream_close(&stream);
        return 0;
    }
    Cursor greeting = cursor_at(span_make(bytes, sizeof bytes), GREETING_MAGIC.size);
    bool is_new = !map_insert(&port->runtimes, cursor_span(&greeting, sizeof(Guid)))->value++;
    ProcessId process = is_new ? (ProcessId)cursor_u64(&greeting) : 0;
    close_finished(port);
    VECTOR_PUSH(&port->connections, (PortConnection){stream, process});
    return process;
}

/* On Windows a runtime takes no other command until its answer is read or its connection closed. */
void diagnostic_port_release(DiagnosticPort *port, ProcessId process)
{
    CLEANUP(buffer_deinit) Buffer command = {0};
    diagnostics_write_command(&command, DIAGNOSTICS_RESUME_RUNTIME, (Span){0});
    VECTOR_EACH (connection, &port->connections)
        if (process && connection->waiting == process) {
            stream_offer(connection->stream, buffer_span(&command));
            connection->waiting = 0;
            wait_for(stream_waitable(connection->stream), ANSWER_MILLISECONDS);
        }
    close_finished(port);
}
