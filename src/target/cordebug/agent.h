/* Having the runtime compile methods again from other bodies, through the agent (src/agent/).
 *
 * The runtime does none of this while the process stands still for a debugger. So the caller holds
 * all its threads, lets it continue, and takes its events whenever we wait. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "format/metadata/schema.h"
#include "os/wait.h"
#include "target/cordebug/handles.h"

typedef struct ClrWaiter {
    /* Says whether the answer became ready in time. */
    bool (*await)(void *context, Waitable answer);
    void *context;
} ClrWaiter;

/* Loads the agent, unless the process has it already. */
MUST_CHECK bool clr_agent_connect(ClrProcess *process, const ClrWaiter *waiter, Error *error);

/* New bodies for methods of one module. */
typedef struct ClrBodies {
    uint64_t module_address;
    uint32_t count;
    Buffer bytes;
} ClrBodies;

/* The process must stand still. */
void clr_bodies_init(ClrBodies *bodies, ClrModule *module);
void clr_bodies_deinit(ClrBodies *bodies);

/* `offsets` holds `point_count` pairs of an original offset and a new one, in order. The body has
 * a fat header, and `locals` is its signature. */
void clr_bodies_add(ClrBodies *bodies, Token method, Span body, Span locals,
                    const uint32_t *offsets, uint32_t point_count);

/* Calls from now on run the new bodies, until we detach. If a thread that is held keeps the runtime
 * from answering in time, this succeeds, and the change comes once that thread has moved on. */
MUST_CHECK bool clr_agent_replace(ClrProcess *process, const ClrBodies *bodies,
                                  const ClrWaiter *waiter, Error *error);
