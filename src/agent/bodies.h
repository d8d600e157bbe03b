/* The bodies that stand in for methods' own. */
#pragma once

#include "agent/protocol.h"
#include "agent/runtime.h"

/* These two are for one thread. The first takes over `methods`, which came from malloc. */
HRESULT bodies_replace(ICorProfilerInfo4 *info, const AgentRequest *request, uint8_t *methods);
void bodies_revert(ICorProfilerInfo4 *info);

/* The runtime takes any request, and reports within it each method that it refuses. */
void bodies_note_failure(HRESULT failure);

/* For any thread, when the runtime is about to compile a method again. */
HRESULT bodies_supply(ICorProfilerInfo4 *info, ModuleID module, uint32_t token,
                      ICorProfilerFunctionControl *control);
