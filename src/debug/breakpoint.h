/* The user's breakpoints, and their sites: the places where each is set. A breakpoint without sites
 * is pending, and every module that loads is searched for more. */
#pragma once

#include "debug/location.h"

typedef struct Site {
    Place place;
    bool is_tried;         /* The runtime has been asked to set it. */
    ClrBreakpoint *handle; /* Null unless it is set. */
} Site;

typedef struct Breakpoint {
    unsigned number;
    const char *text; /* As the user typed it. */
    Location location;
    VECTOR(Site) sites;
    bool was_bound; /* It has had a site. */
    unsigned hits;
    Arena arena;
} Breakpoint;

typedef struct BreakpointListener {
    /* A module that was loaded gave it the sites from `first_site` on. */
    void (*bound)(void *context, const Breakpoint *breakpoint, size_t first_site);

    /* The JIT keeps no stop at `from`, so the site went to the nearest one. */
    void (*moved)(void *context, const Breakpoint *breakpoint, Place from, Place to);

    void *context;
} BreakpointListener;

typedef struct Breakpoints {
    VECTOR(Breakpoint *) all;
    unsigned last_number;
    BreakpointListener listener;
    Notices notices;
} Breakpoints;

void breakpoints_deinit(Breakpoints *breakpoints);

/* Finds its sites in `modules`; breakpoints_arm then sets them. Gives null on a failure. */
Breakpoint *breakpoints_add(Breakpoints *breakpoints, Span text, const Location *location,
                            const DebugModules *modules, Error *error);
MUST_CHECK bool breakpoints_delete(Breakpoints *breakpoints, unsigned number, Error *error);
void breakpoints_delete_all(Breakpoints *breakpoints);

/* Finds every breakpoint's sites in a new module, and returns whether there are any. */
bool breakpoints_enter_module(Breakpoints *breakpoints, DebugModule *module);

/* Sets the sites whose modules are loaded. The process must stand still. */
void breakpoints_arm(Breakpoints *breakpoints);

/* Takes the sites in a module out of the process; and, for the second, forgets them too. */
void breakpoints_disarm(Breakpoints *breakpoints, const DebugModule *module);
void breakpoints_leave_module(Breakpoints *breakpoints, const DebugModule *module);

/* Forgets that the sites are set, without a word to the runtime. */
void breakpoints_abandon_handles(Breakpoints *breakpoints);

/* The runtime's events. One for a breakpoint that was deleted meanwhile gives null. */
Breakpoint *breakpoints_on_hit(Breakpoints *breakpoints, const ClrBreakpoint *handle);
void breakpoints_on_refusal(Breakpoints *breakpoints, const ClrBreakpoint *handle);
