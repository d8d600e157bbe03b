/* Where the agent listens for the debugger. */
#pragma once

#include <stddef.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

/* The socket is abstract, so it has no file. An abstract socket cannot be reached from another
 * network namespace, so a debugger there passes a file path that ends in the name instead.
 *
 * Gives the size of the address, or zero if the name does not fit. */
static inline socklen_t agent_socket_address(struct sockaddr_un *address, const char *name,
                                             size_t size)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (!size || size >= sizeof address->sun_path)
        return 0;
    memcpy(address->sun_path + (*name != '/'), name, size);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + size);
}
