/* For this folder alone. */
#pragma once

#include "target/cordebug/com.h"
#include "target/cordebug/handles.h"

/* Gives a reference to the object at an address; or null. */
ICorDebugObjectValue *heap_object(ClrProcess *process, uint64_t address);
