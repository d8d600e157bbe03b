/* Special IL offsets in a native-to-IL map. ReadyToRun images and the runtime use the same
 * values. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What stands in place of an IL offset for machine code that comes from no instruction. */
#define NATIVE_UNMAPPED ((uint32_t)-1)
#define NATIVE_PROLOG ((uint32_t)-2)
#define NATIVE_EPILOG ((uint32_t)-3)

static inline bool native_is_il_offset(uint32_t il_offset)
{
    return il_offset < NATIVE_EPILOG;
}
