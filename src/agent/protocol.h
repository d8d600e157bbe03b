/* What the debugger and its agent say to each other. The agent stays in a process for good, so it
 * may be that of another release of ilk: a change here needs a new AGENT_SOCKET_FORMAT.
 *
 * The debugger sends an AgentRequest and then its methods, each an AgentMethod followed by its
 * points, its body and its locals, padded to four bytes. The answer is a 32-bit HRESULT. When the
 * connection closes, every method gets its own code back. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

/* The socket's name, with the process's id and start time. The debugger hands it to the agent when
 * that is loaded. It is an abstract socket, which has no file. Such a socket cannot be reached from
 * another network namespace, so from there the debugger hands over a path that ends in the name. */
#define AGENT_SOCKET_FORMAT "ilk-agent-1-%d-%llu"

/* Gives the size of the address, or zero if the name does not fit. */
static inline socklen_t agent_socket_address(struct sockaddr_un *address, const char *name,
                                             size_t size)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (!size || size >= sizeof address->sun_path)
        return 0;
    memcpy(address->sun_path + (*name != '/'), name, size);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + size);
}

#define AGENT_NO_MODULE ((int32_t)0x80070490)
#define AGENT_COLLECTIBLE ((int32_t)0x80070032)

typedef struct AgentRequest {
    uint64_t module_address;
    uint32_t method_count;
    uint32_t size; /* Of the methods. */
} AgentRequest;

typedef struct AgentMethod {
    uint32_t token;
    uint32_t point_count;
    uint32_t body_size; /* It has a fat header, in which the agent puts the token of the locals. */
    uint32_t locals_size;
} AgentMethod;

/* The runtime's COR_IL_MAP. */
typedef struct AgentPoint {
    uint32_t original, rewritten;
    int32_t is_accurate;
} AgentPoint;

static inline uint64_t agent_method_size(const AgentMethod *method)
{
    uint64_t size = sizeof *method + (uint64_t)method->point_count * sizeof(AgentPoint) +
                    method->body_size + method->locals_size;
    return (size + 3) / 4 * 4;
}
