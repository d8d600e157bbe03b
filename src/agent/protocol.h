/* The protocol between the debugger and its agent. The agent is never unloaded, so it may be from
 * another release of ilk: any change here needs a new AGENT_SOCKET_FORMAT.
 *
 * The debugger sends an AgentRequest and then its methods, each an AgentMethod followed by its
 * points, its body and its locals, padded to four bytes. The answer is a 32-bit HRESULT. When the
 * connection closes, every method reverts to its original code. */
#pragma once

#include <stdint.h>

/* The name of the agent's socket or pipe, with the process's id and start time. The debugger passes
 * it to the agent when loading it. */
#define AGENT_SOCKET_FORMAT "ilk-agent-1-%d-%llu"

#define AGENT_NO_MODULE ((int32_t)0x80070490)
#define AGENT_COLLECTIBLE ((int32_t)0x80070032)

typedef struct AgentRequest {
    uint64_t module_address;
    uint32_t method_count;
    uint32_t size; /* The total bytes of the methods that follow. */
} AgentRequest;

typedef struct AgentMethod {
    uint32_t token;
    uint32_t point_count;
    uint32_t body_size; /* The body has a fat header, in which the agent puts the locals' token. */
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
