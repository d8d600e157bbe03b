#include "debug/site.h"

bool site_arm(Site *site)
{
    site->is_tried = true;
    site->handle = place_break(site->place);
    return site->handle;
}

void site_disarm(Site *site)
{
    clr_breakpoint_destroy(site->handle);
    clr_breakpoint_destroy(site->gate);
    clr_breakpoint_destroy(site->stand_in);
    *site = (Site){.place = site->place};
}

/* The runtime gives out no IL map yet when it refuses a breakpoint. But the method is compiled by
 * then, so each further attempt is answered at once. */
static ClrBreakpoint *break_nearby(Place *place, Error *error)
{
    CLEANUP(vector_deinit) IlOffsets substitutes = {0};
    place_substitutes(*place, &substitutes);
    error_format(error, "the JIT keeps no stop there");
    VECTOR_EACH (offset, &substitutes) {
        ClrBreakpoint *handle = clr_breakpoint_create(
            place->module->handle, token_make(TABLE_METHOD, place->method), *offset, error);
        if (handle) {
            place->offset = *offset;
            return handle;
        }
    }
    return NULL;
}

bool site_move(Site *site, Error *error)
{
    site_disarm(site);
    site->is_tried = true;
    site->handle = break_nearby(&site->place, error);
    return site->handle;
}

void site_await_new_code(Site *site)
{
    Place nearby = site->place;
    Error ignored;
    site_disarm(site);
    site->is_tried = true;
    site->gate = place_break((Place){nearby.module, nearby.method, 0});
    site->stand_in = break_nearby(&nearby, &ignored);
}

void site_on_new_code(Site *site)
{
    if (!site->gate || !site_arm(site))
        return;
    clr_breakpoint_destroy(site->gate);
    site->gate = NULL;
}
