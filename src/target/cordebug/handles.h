/* What other folders hold of the live runtime. Two handles to one module are equal, and so are two
 * to one breakpoint or one stepper. */
#pragma once

#include <inttypes.h>
#include <stdbool.h>

#include "base/vector.h"

typedef struct ClrProcess ClrProcess;

/* Valid until the process is destroyed. */
typedef struct ICorDebugModule ClrModule;

/* Valid until they are destroyed, which must precede the process's destruction. */
typedef struct ICorDebugFunctionBreakpoint ClrBreakpoint;
typedef struct ICorDebugStepper ClrStepper;
typedef struct ClrKept ClrKept;

/* Valid until clr_process_forget_stop. They outlast a call of the program's code, although the
 * runtime's own objects do not: each knows how to find its object again. */
typedef struct ClrFrame ClrFrame;
typedef struct ClrValue ClrValue;
typedef struct ICorDebugType ClrType;

typedef VECTOR(ClrValue *) ClrValues;
typedef VECTOR(ClrType *) ClrTypes;

/* The operating system's number for a thread. */
typedef uint32_t ClrThreadId;

typedef struct ClrRange {
    uint64_t start, size;
} ClrRange;

#define RANGE_FORMAT "0x%" PRIx64 "-0x%" PRIx64
#define RANGE_ARGS(range) (range).start, (range).start + (range).size

static inline bool clr_range_holds(ClrRange range, uint64_t address)
{
    return address - range.start < range.size;
}

typedef struct ClrExit {
    int code;
    int signal;      /* The one that ended the program, or zero. */
    bool is_unknown; /* Only a process's parent learns how it ended. */
} ClrExit;
