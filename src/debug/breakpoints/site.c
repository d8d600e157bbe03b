#include "debug/breakpoints/site.h"

bool site_arm(Site *site)
{
    site->is_tried = true;
    site->handle = place_break(site->place);
    return site->handle;
}

void site_disarm(Site *site)
{
    target_breakpoint_destroy(site->handle);
    target_breakpoint_destroy(site->gate);
    target_breakpoint_destroy(site->stand_in);
    *site = (Site){.place = site->place, .address = site->address};
}

static TargetBreakpoint *break_at_entry(const Site *site)
{
    return place_break((Place){site->place.module, site->place.method, 0});
}

static void remove_gate(Site *site)
{
    target_breakpoint_destroy(site->gate);
    site->gate = NULL;
}

void site_arm_at_address(Site *site)
{
    site->is_tried = true;
    site->handle = target_breakpoint_in_method(site->place.module->handle, place_token(site->place),
                                               site->address);
    site->gate = site->handle ? NULL : break_at_entry(site);
}

void site_arm_in_frame(Site *site, const TargetFrame *frame)
{
    if (!site->handle && (site->handle = target_breakpoint_in_frame(frame, site->address)))
        remove_gate(site);
}

/* Tries nearby offsets in turn, because the runtime has no IL-to-native map to offer yet when it
 * refuses a breakpoint. The method is compiled by then, so each attempt is answered at once. */
static TargetBreakpoint *break_nearby(Place *place, const Spill *spill, Error *error)
{
    CLEANUP(vector_deinit) IlOffsets substitutes = {0};
    place_substitutes(*place, &substitutes);
    error_format(error, "the JIT keeps no stop there");
    VECTOR_EACH (offset, &substitutes) {
        if (spill && !spill_has_stop(spill, *offset))
            continue;
        TargetBreakpoint *handle = target_breakpoint_create(
            place->module->handle, token_make(TABLE_METHOD, place->method), *offset, error);
        if (handle) {
            place->offset = *offset;
            return handle;
        }
    }
    return NULL;
}

bool site_move(Site *site, const Spill *spill, Error *error)
{
    site_disarm(site);
    site->is_tried = true;
    site->handle = break_nearby(&site->place, spill, error);
    return site->handle;
}

void site_await_new_code(Site *site, const Spill *spill)
{
    Place nearby = site->place;
    Error ignored;
    site_disarm(site);
    site->is_tried = true;
    site->gate = break_at_entry(site);
    site->stand_in = break_nearby(&nearby, spill, &ignored);
}

void site_on_new_code(Site *site)
{
    if (site->gate && site_arm(site))
        remove_gate(site);
}

void site_make_room(const Site *site, size_t count)
{
    CLEANUP(vector_deinit) VECTOR(TargetBreakpoint *) spare = {0};
    while (spare.count < count)
        VECTOR_PUSH(&spare, break_at_entry(site));
    VECTOR_EACH (each, &spare)
        target_breakpoint_destroy(*each);
}
