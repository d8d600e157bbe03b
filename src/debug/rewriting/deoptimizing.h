/* Having methods compiled again as debuggable code, from their own IL. */
#pragma once

#include "debug/breakpoints/location.h"

typedef struct Session Session;

/* The methods that the user has asked to deoptimise. Like breakpoints, they apply to every run. */
typedef struct Deoptimizations {
    VECTOR(Location) all;
    Places done;    /* In this process. */
    unsigned count; /* How many methods the runtime was ever asked to deoptimise, for any reason. */
    Arena arena;
} Deoptimizations;

void deoptimizations_deinit(Deoptimizations *deoptimizations);

/* Carries out a request, now and for modules yet to be loaded, and appends lines that say what it
 * did. The process, if there is one, must stand still. */
MUST_CHECK bool session_deoptimize(Session *session, Span name, Buffer *report, Error *error);

/* As session_deoptimize, for a request that was made in another session. Reports only failures. */
void session_add_deoptimization(Session *session, const Location *location);

void deoptimizing_enter_module(Session *session, DebugModule *module);
void deoptimizing_leave_module(Deoptimizations *deoptimizations, const DebugModule *module);

/* Deoptimises a method, and every method that has inlined it. */
MUST_CHECK bool place_deoptimize(Session *session, Place method, Error *error);

/* Deoptimises only the method's inliners, in images whose load number is greater than `after`. */
MUST_CHECK bool place_deoptimize_inliners(Session *session, Place method, unsigned after,
                                          Error *error);

/* Appends the deoptimised methods that still have a frame running optimised code. */
void session_list_stale_frames(Session *session, Places *methods);
