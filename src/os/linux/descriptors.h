/* On Linux, a Stream and a Waitable each hold a descriptor plus one. So a zeroed one stands for -1,
 * and standard input can be told from it. */
#pragma once

#include "os/stream.h"
#include "os/system.h"

static inline Stream stream_of(int descriptor)
{
    return (Stream){(intptr_t)descriptor + 1};
}

static inline int stream_descriptor(Stream stream)
{
    return (int)(stream.opaque - 1);
}

static inline Waitable waitable_of(int descriptor)
{
    return (Waitable){(intptr_t)descriptor + 1};
}

static inline int waitable_descriptor(Waitable waitable)
{
    return (int)(waitable.opaque - 1);
}
