/* One place where a breakpoint is set. The process must stand still for all of this. */
#pragma once

#include "debug/rewriting/exact.h"

typedef struct Site {
    Place place;
    uint64_t address;         /* Of the one machine instruction that it is at; or zero. */
    TargetBreakpoint *handle; /* Null unless it is set. */

    /* The runtime refuses a place that none of the method's code has a stop at, and compiles the
     * rewritten code only at the next call. The gate is at that call's start. The stand-in is at
     * the nearest stop of the old code, for frames that go on running that. */
    TargetBreakpoint *gate, *stand_in;

    bool is_tried; /* The runtime has been asked to set it. */
    bool was_stood_in_for;
} Site;

MUST_CHECK bool site_arm(Site *site);
void site_disarm(Site *site);

/* For one with an address. If that code is out of reach, the first leaves it a gate; the second
 * does nothing unless the frame runs that code. */
void site_arm_at_address(Site *site);
void site_arm_in_frame(Site *site, const TargetFrame *frame);

/* After a refusal: goes to the nearest stop for good; or keeps its place, and waits. `spill` is the
 * method's new code, or for the first null if it has none. */
MUST_CHECK bool site_move(Site *site, const Spill *spill, Error *error);
void site_await_new_code(Site *site, const Spill *spill);

/* The runtime can crash if its table of breakpoints has to grow while it compiles a method in which
 * one is refused. The table never shrinks, so this makes room in it beforehand. */
void site_make_room(const Site *site, size_t count);

/* When a frame is seen to run that. */
void site_on_new_code(Site *site);

static inline bool site_has(const Site *site, const TargetBreakpoint *handle)
{
    return handle == site->handle || handle == site->gate || handle == site->stand_in;
}
