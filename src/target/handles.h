/* A target is what the debugger looks at, and the headers of this folder are its interface. Every
 * target lists threads and frames and reads values; abilities.h says what else one can do.
 *
 * So far every target is a live process, and cordebug/ implements the interface with ICorDebug.
 *
 * This header has the handles, all of which are opaque. Two handles to one module are equal, and so
 * are two to one breakpoint or one stepper. */
#pragma once

#include <inttypes.h>
#include <stdbool.h>

#include "base/vector.h"

typedef struct Target Target;

/* Valid until the target is destroyed. */
typedef struct ICorDebugModule TargetModule;

/* Valid until they are destroyed, which must precede the target's destruction. */
typedef struct ICorDebugFunctionBreakpoint TargetBreakpoint;
typedef struct ICorDebugStepper TargetStepper;
typedef struct TargetKeptValue TargetKeptValue;

/* Valid until target_forget_stop. These handles outlast a func-eval, although the runtime's own
 * objects do not: each handle knows how to find its object again. */
typedef struct TargetFrame TargetFrame;
typedef struct TargetValue TargetValue;
typedef struct ICorDebugType TargetType;

typedef VECTOR(TargetValue *) TargetValues;
typedef VECTOR(TargetType *) TargetTypes;

/* The operating system's number for a thread. */
typedef uint32_t ThreadId;

typedef struct AddressRange {
    uint64_t start, size;
} AddressRange;

#define RANGE_FORMAT "0x%" PRIx64 "-0x%" PRIx64
#define RANGE_ARGS(range) (range).start, (range).start + (range).size

static inline bool address_range_holds(AddressRange range, uint64_t address)
{
    return address - range.start < range.size;
}

typedef struct ProcessExit {
    int code;
    int signal;      /* The signal that ended the program, or zero. */
    bool is_unknown; /* Only a process's parent learns how it ended. */
} ProcessExit;
