/* A site is one place where a breakpoint is set. These functions need a stopped process. */
#pragma once

#include "debug/rewriting/exact.h"

typedef struct Site {
    Place place;
    uint64_t address;         /* Of the one machine instruction that it is at; or zero. */
    TargetBreakpoint *handle; /* Null unless it is set. */

    /* The runtime refuses a breakpoint where the method's machine code has no sequence point, and
     * compiles the rewritten IL only at the next call. Until then, two helper breakpoints are set:
     * `gate` at the start of that call, and `stand_in` at the nearest sequence point of the old
     * code, for frames that go on running the old code. */
    TargetBreakpoint *gate, *stand_in;

    bool is_tried; /* The runtime has been asked to set it. */
    bool was_stood_in_for;
} Site;

MUST_CHECK bool site_arm(Site *site);
void site_disarm(Site *site);

/* For a site at a machine address. If the debugging library cannot reach that version of the code,
 * site_arm_at_address sets the site's gate instead. site_arm_in_frame does nothing unless the frame
 * runs that version. */
void site_arm_at_address(Site *site);
void site_arm_in_frame(Site *site, const TargetFrame *frame);

/* For a site that the runtime has refused. site_move moves it to the nearest sequence point for
 * good; site_await_new_code keeps its place and waits for the rewritten method. `spill` is the
 * rewritten IL. site_move takes null if the method has none. */
MUST_CHECK bool site_move(Site *site, const Spill *spill, Error *error);
void site_await_new_code(Site *site, const Spill *spill);

/* The runtime can crash if its breakpoint table has to grow while it compiles a method that has a
 * refused breakpoint. The table never shrinks, so this grows it beforehand. */
void site_make_room(const Site *site, size_t count);

/* Call this when a frame is seen to run the rewritten code of the site's method. */
void site_on_new_code(Site *site);

static inline bool site_has(const Site *site, const TargetBreakpoint *handle)
{
    return handle == site->handle || handle == site->gate || handle == site->stand_in;
}
