/* For this folder alone. */
#pragma once

#include "clr/com.h"
#include "clr/handles.h"

/* Gives a reference to an interface of the ICorDebugObjectValue at an address; or null. */
void *heap_object(ClrProcess *process, uint64_t address, ComInterface interface);
