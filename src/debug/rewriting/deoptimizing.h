/* Having methods compiled again as debuggable code, from their own IL. */
#pragma once

#include "debug/breakpoints/location.h"

typedef struct Session Session;

/* The methods that the user has asked that for. Like breakpoints, they hold for every run. */
typedef struct Deoptimizations {
    VECTOR(Location) all;
    Places done;    /* In this process. */
    unsigned count; /* Of all that were ever asked of the runtime, for whatever reason. */
    Arena arena;
} Deoptimizations;

void deoptimizations_deinit(Deoptimizations *deoptimizations);

/* Carries out a request, now and for modules yet to be loaded, and appends lines that say what it
 * did. The process, if there is one, must stand still. */
MUST_CHECK bool session_deoptimize(Session *session, Span name, Buffer *report, Error *error);

/* The same for a request that was made in another session. It reports only what fails. */
void session_add_deoptimization(Session *session, const Location *location);

void deoptimizing_enter_module(Session *session, DebugModule *module);
void deoptimizing_leave_module(Deoptimizations *deoptimizations, const DebugModule *module);

/* One method, and with it all that have inlined it. */
MUST_CHECK bool place_deoptimize(Session *session, Place method, Error *error);

/* Only those, in the images that were loaded after the one with this load number. */
MUST_CHECK bool place_deoptimize_inliners(Session *session, Place method, unsigned after,
                                          Error *error);

/* Appends the methods that were deoptimised, and of which a frame still runs optimised code. */
void session_list_stale_frames(Session *session, Places *methods);
