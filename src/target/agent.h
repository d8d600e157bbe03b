/* ReJIT: having the runtime compile methods again from other IL, through the agent (src/agent/).
 *
 * The runtime does none of this while the process is stopped for a debugger. So the caller holds
 * all the threads, continues the process, and handles its events in the AgentWaiter. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "format/metadata/schema.h"
#include "os/wait.h"
#include "target/handles.h"

typedef struct AgentWaiter {
    /* Says whether the answer became ready in time. */
    bool (*await)(void *context, Waitable answer);
    void *context;
} AgentWaiter;

/* Loads the agent, unless the process has it already. */
MUST_CHECK bool target_agent_connect(Target *target, const AgentWaiter *waiter, Error *error);

/* New bodies for methods of one module. */
typedef struct TargetBodies {
    uint64_t module_address;
    uint32_t count;
    Buffer bytes;
} TargetBodies;

/* The process must stand still. */
void target_bodies_init(TargetBodies *bodies, TargetModule *module);
void target_bodies_deinit(TargetBodies *bodies);

/* `offsets` holds `point_count` pairs of an original offset and a new one, in order. The body has
 * a fat header, and `locals` is its signature. */
void target_bodies_add(TargetBodies *bodies, Token method, Span body, Span locals,
                       const uint32_t *offsets, uint32_t point_count);

/* Later calls run the new bodies, until ilk detaches. If a held thread keeps the runtime from
 * answering in time, this still succeeds, and the change comes once that thread has moved on. */
MUST_CHECK bool target_agent_replace(Target *target, const TargetBodies *bodies,
                                     const AgentWaiter *waiter, Error *error);
