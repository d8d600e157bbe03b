/* For this folder alone. */
#pragma once

#include "target/cordebug/com.h"
#include "target/handles.h"

/* Gives a reference to the object at an address; or null. */
ICorDebugObjectValue *heap_object(Target *target, uint64_t address);
