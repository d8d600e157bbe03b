/* The replacement method bodies that the agent gives the runtime for ReJIT. */
#pragma once

#include "agent/protocol.h"
#include "agent/runtime.h"

/* Only the agent's thread calls these two. bodies_replace takes ownership of the malloc'd
 * `methods`. */
HRESULT bodies_replace(ICorProfilerInfo4 *info, const AgentRequest *request, uint8_t *methods);
void bodies_revert(ICorProfilerInfo4 *info);

/* RequestReJIT reports a refused method not in its result, but by calling ReJITError before it
 * returns. */
void bodies_note_failure(HRESULT failure);

/* Supplies a method's new body when the runtime is about to recompile it. Any thread may call
 * it. */
HRESULT bodies_supply(ICorProfilerInfo4 *info, ModuleID module, uint32_t token,
                      ICorProfilerFunctionControl *control);
