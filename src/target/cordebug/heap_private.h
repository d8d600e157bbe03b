/* For this folder alone. */
#pragma once

#include "target/cordebug/com.h"
#include "target/cordebug/handles.h"

/* Gives a reference to an interface of the ICorDebugObjectValue at an address; or null. */
void *heap_object(ClrProcess *process, uint64_t address, ComInterface interface);
