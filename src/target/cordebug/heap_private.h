/* For this folder alone. */
#pragma once

#include "target/cordebug/com.h"
#include "target/handles.h"

/* Gives a reference to the object at an address; or null. */
ICorDebugObjectValue *heap_object(Target *target, uint64_t address);

/* Whether the 32 bits before an object hold a thin lock or the index of a sync block. */
bool header_may_be_locked(uint32_t header);
