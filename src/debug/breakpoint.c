#include "debug/breakpoint.h"

#include <stdlib.h>

#include "base/memory.h"
#include "clr/code.h"

static void site_disarm(Site *site)
{
    clr_breakpoint_destroy(site->handle);
    site->handle = NULL;
}

static void breakpoint_destroy(Breakpoint *breakpoint)
{
    VECTOR_EACH (site, &breakpoint->sites)
        site_disarm(site);
    vector_deinit(&breakpoint->sites);
    arena_deinit(&breakpoint->arena);
    free(breakpoint);
}

void breakpoints_delete_all(Breakpoints *breakpoints)
{
    VECTOR_EACH (breakpoint, &breakpoints->all)
        breakpoint_destroy(*breakpoint);
    breakpoints->all.count = 0;
}

void breakpoints_deinit(Breakpoints *breakpoints)
{
    breakpoints_delete_all(breakpoints);
    vector_deinit(&breakpoints->all);
}

/* A method is sought until the user's code has it; a module that is loaded twice has it twice.
 * In the precompiled framework a name must include its type, or nearly every one would be found. */
static bool is_sought_in(const Breakpoint *breakpoint, const DebugModule *module)
{
    if (breakpoint->location.kind == LOCATION_LINE)
        return true;
    VECTOR_EACH (site, &breakpoint->sites)
        if (site->place.module->is_user_code)
            return strcmp(site->place.module->module.path, module->module.path) == 0;
    Span name = breakpoint->location.name;
    bool includes_type = span_find(span_skip(name, 1), '.') + 1 < name.size;
    return includes_type || module->is_user_code || !debug_module_is_precompiled(module);
}

static bool find_sites(Breakpoint *breakpoint, DebugModule *module, Error *error)
{
    CLEANUP(vector_deinit) Places places = {0};
    if (is_sought_in(breakpoint, module) &&
        !location_resolve(&breakpoint->location, module, &places, error))
        return false;
    VECTOR_EACH (place, &places)
        VECTOR_PUSH(&breakpoint->sites, (Site){.place = *place});
    breakpoint->was_bound |= places.count > 0;
    return true;
}

/* The user's code comes first. A failure in one module counts only if no other has the place. */
static bool find_first_sites(Breakpoint *breakpoint, const DebugModules *modules, Error *error)
{
    bool sound = true;
    for (int user_code = 1; user_code >= 0 && sound; user_code--)
        VECTOR_EACH (module, modules)
            if ((*module)->is_user_code == user_code)
                sound &= find_sites(breakpoint, *module, error);
    return sound || breakpoint->sites.count;
}

Breakpoint *breakpoints_add(Breakpoints *breakpoints, Span text, const Location *location,
                            const DebugModules *modules, Error *error)
{
    Breakpoint *breakpoint = memory_allocate(1, sizeof *breakpoint);
    breakpoint->text = arena_string(&breakpoint->arena, text);
    breakpoint->location = *location;
    breakpoint->location.name = arena_copy(&breakpoint->arena, location->name);
    if (!find_first_sites(breakpoint, modules, error)) {
        breakpoint_destroy(breakpoint);
        return NULL;
    }
    breakpoint->number = ++breakpoints->last_number;
    VECTOR_PUSH(&breakpoints->all, breakpoint);
    return breakpoint;
}

bool breakpoints_delete(Breakpoints *breakpoints, unsigned number, Error *error)
{
    size_t count = breakpoints->all.count;
    breakpoints->all.count = 0;
    for (size_t i = 0; i < count; i++) {
        Breakpoint *breakpoint = breakpoints->all.items[i];
        if (breakpoint->number == number)
            breakpoint_destroy(breakpoint);
        else
            breakpoints->all.items[breakpoints->all.count++] = breakpoint;
    }
    return breakpoints->all.count < count || FAIL(error, "there is no breakpoint %u", number);
}

bool breakpoints_enter_module(Breakpoints *breakpoints, DebugModule *module)
{
    bool found = false;
    VECTOR_EACH (each, &breakpoints->all) {
        Breakpoint *breakpoint = *each;
        size_t count_before = breakpoint->sites.count;
        Error error;
        if (!find_sites(breakpoint, module, &error) && !count_before)
            notice(&breakpoints->notices, "breakpoint %u stays pending: %s", breakpoint->number,
                   error.message);
        if (breakpoint->sites.count == count_before)
            continue;
        found = true;
        if (module->handle)
            breakpoints->listener.bound(breakpoints->listener.context, breakpoint, count_before);
    }
    return found;
}

static bool site_arm(Site *site, Error *error)
{
    Place place = site->place;
    site->handle = clr_breakpoint_create(
        place.module->handle, token_make(TABLE_METHOD, place.method), place.offset, error);
    return site->handle != NULL;
}

/* The runtime gives out no IL map yet when it refuses a breakpoint. But the method is compiled by
 * then, so each further attempt is answered at once. */
static void site_move(Breakpoints *breakpoints, const Breakpoint *breakpoint, Site *site,
                      Error *refusal)
{
    CLEANUP(vector_deinit) IlOffsets substitutes = {0};
    place_substitutes(site->place, &substitutes);
    Place from = site->place;
    site_disarm(site);
    VECTOR_EACH (offset, &substitutes) {
        site->place.offset = *offset;
        if (site_arm(site, refusal)) {
            breakpoints->listener.moved(breakpoints->listener.context, breakpoint, from,
                                        site->place);
            return;
        }
    }
    site->place = from;
    notice(&breakpoints->notices, "breakpoint %u: %s", breakpoint->number, refusal->message);
}

void breakpoints_arm(Breakpoints *breakpoints)
{
    Error error;
    VECTOR_EACH (breakpoint, &breakpoints->all)
        VECTOR_EACH (site, &(*breakpoint)->sites)
            if (site->place.module->handle && !site->is_tried) {
                site->is_tried = true;
                if (!site_arm(site, &error))
                    site_move(breakpoints, *breakpoint, site, &error);
            }
}

void breakpoints_disarm(Breakpoints *breakpoints, const DebugModule *module)
{
    VECTOR_EACH (breakpoint, &breakpoints->all)
        VECTOR_EACH (site, &(*breakpoint)->sites)
            if (site->place.module == module)
                site_disarm(site);
}

void breakpoints_leave_module(Breakpoints *breakpoints, const DebugModule *module)
{
    breakpoints_disarm(breakpoints, module);
    VECTOR_EACH (each, &breakpoints->all) {
        Breakpoint *breakpoint = *each;
        size_t kept = 0;
        VECTOR_EACH (site, &breakpoint->sites)
            if (site->place.module != module)
                breakpoint->sites.items[kept++] = *site;
        breakpoint->sites.count = kept;
    }
}

void breakpoints_abandon_handles(Breakpoints *breakpoints)
{
    VECTOR_EACH (breakpoint, &breakpoints->all)
        VECTOR_EACH (site, &(*breakpoint)->sites)
            site->handle = NULL;
}

static Site *find_site(Breakpoints *breakpoints, const ClrBreakpoint *handle, Breakpoint **owner)
{
    VECTOR_EACH (breakpoint, &breakpoints->all)
        VECTOR_EACH (site, &(*breakpoint)->sites)
            if (site->handle == handle) {
                *owner = *breakpoint;
                return site;
            }
    return NULL;
}

Breakpoint *breakpoints_on_hit(Breakpoints *breakpoints, const ClrBreakpoint *handle)
{
    Breakpoint *breakpoint = NULL;
    if (find_site(breakpoints, handle, &breakpoint))
        breakpoint->hits++;
    return breakpoint;
}

void breakpoints_on_refusal(Breakpoints *breakpoints, const ClrBreakpoint *handle)
{
    Breakpoint *breakpoint = NULL;
    Site *site = find_site(breakpoints, handle, &breakpoint);
    Error refusal = {"the JIT keeps no stop there"};
    if (site)
        site_move(breakpoints, breakpoint, site, &refusal);
}
