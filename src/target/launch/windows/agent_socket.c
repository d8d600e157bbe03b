#include "target/launch/agent_socket.h"

#include "agent/protocol.h"
#include "os/windows/streams.h"
#include "target/launch/namespaces.h"

const char *process_diagnostics_socket(Arena *arena, ProcessId id)
{
    return arena_format(arena, "dotnet-diagnostic-%d", (int)id);
}

const char *agent_socket_name(Arena *arena, ProcessId id)
{
    return arena_format(arena, AGENT_SOCKET_FORMAT, (int)id, process_key(id).start_time);
}

/* Any process could have taken the name, so the peer is checked. */
Stream agent_socket_connect(Arena *arena, ProcessId id, const char *inner_name)
{
    (void)arena;
    Error ignored;
    Stream connection = stream_connect(inner_name, &ignored);
    ULONG peer = 0;
    if (!GetNamedPipeServerProcessId(stream_handle(connection), &peer) || peer != (ULONG)id)
        stream_close(&connection);
    return connection;
}
