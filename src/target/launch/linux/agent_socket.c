#include "target/launch/agent_socket.h"

#include <fcntl.h>

#include "agent/linux/address.h"
#include "agent/protocol.h"
#include "os/linux/descriptors.h"
#include "target/launch/linux/procfs.h"
#include "target/launch/namespaces.h"

const char *agent_socket_name(Arena *arena, ProcessId id)
{
    const char *name = arena_format(arena, AGENT_SOCKET_FORMAT, (int)process_inner_id(id),
                                    process_key(id).start_time);
    return process_has_own_network(id)
               ? arena_format(arena, "%s/%s", process_inner_temporary_folder(arena, id), name)
               : name;
}

/* Any process could have taken the name, so the peer is checked. */
Stream agent_socket_connect(Arena *arena, ProcessId id, const char *inner_name)
{
    const char *name = process_path(arena, id, inner_name);
    struct sockaddr_un address;
    socklen_t address_size = agent_socket_address(&address, name, strlen(name));
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (!address_size || connect(connection, (struct sockaddr *)&address, address_size) != 0 ||
        getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.pid != id ||
        fcntl(connection, F_SETFL, 0) != 0)
        descriptor_release(&connection);
    return stream_of(connection);
}
