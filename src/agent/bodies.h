/* The bodies that stand in for methods' own. `info` is the runtime's ICorProfilerInfo4. */
#pragma once

#include "agent/protocol.h"
#include "agent/runtime.h"

/* These two are for one thread. The first takes over `methods`, which came from malloc. */
Result bodies_replace(void *info, const AgentRequest *request, uint8_t *methods);
void bodies_revert(void *info);

/* The runtime takes any request, and reports within it each method that it refuses. */
void bodies_note_failure(Result failure);

/* For any thread, when the runtime is about to compile a method again. */
Result bodies_supply(void *info, ModuleId module, uint32_t token, void *control);
