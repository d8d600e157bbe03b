/* What other folders hold of the live runtime. Two handles to one module are equal, and so are two
 * to one breakpoint or one stepper. */
#pragma once

#include <stdint.h>

typedef struct ClrProcess ClrProcess;

/* Valid until the process is destroyed. */
typedef struct ClrModule ClrModule;

/* Valid until they are destroyed, which must precede the process's destruction. */
typedef struct ClrBreakpoint ClrBreakpoint;
typedef struct ClrStepper ClrStepper;

/* Valid until the process next continues. */
typedef struct ClrFrame ClrFrame;
typedef struct ClrValue ClrValue;
typedef struct ClrType ClrType;

/* The operating system's number for a thread. */
typedef uint32_t ClrThreadId;

typedef struct ClrExit {
    int code;
    int signal; /* The one that ended the program, or zero. */
} ClrExit;
