/* The native types of marshalling descriptors that take arguments (ECMA-335 II.23.4). */
#pragma once

#include "base/buffer.h"

enum {
    NATIVE_POINTER = 0x10,
    NATIVE_FIXED_STRING = 0x17,
    NATIVE_IUNKNOWN = 0x19,
    NATIVE_IDISPATCH = 0x1A,
    NATIVE_INTERFACE = 0x1C,
    NATIVE_SAFE_ARRAY = 0x1D,
    NATIVE_FIXED_ARRAY = 0x1E,
    NATIVE_ARRAY = 0x2A,
    NATIVE_CUSTOM = 0x2C,
    NATIVE_UNSPECIFIED = 0x50,
};

static inline bool native_type_is_interface(unsigned type)
{
    return type == NATIVE_IUNKNOWN || type == NATIVE_IDISPATCH || type == NATIVE_INTERFACE;
}

/* `marshal(…)`: in keywords where those assemble to the same bytes, and otherwise as the bytes. */
void spell_marshal(Buffer *text, Span descriptor);
