#include "debug/breakpoints/breakpoint.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "target/code.h"

enum {
    MANY_SITES = 32
};

Span hit_rule_relation(Span text)
{
    Span relation = span_make(text.data, 0);
    while (relation.size < text.size && strchr("=<>%", span_at(text, relation.size)))
        relation.size++;
    return relation;
}

bool hit_rule_parse(HitRule *rule, Span text, Error *error)
{
    text = span_trim(text);
    Span relation = hit_rule_relation(text);
    uint32_t count = 0;
    *rule = EVERY_HIT;
    bool is_sound = parse_number(span_trim(span_skip(text, relation.size)), 10, &count);
    if (span_is(relation, "") || span_is(relation, "=") || span_is(relation, "=="))
        rule->first = rule->last = count;
    else if (span_is(relation, ">=") || (span_is(relation, ">") && count < UINT32_MAX))
        rule->first = count + span_is(relation, ">");
    else if (span_is(relation, "<=") || (span_is(relation, "<") && count))
        rule->last = count - span_is(relation, "<");
    else if (span_is(relation, "%") && count)
        rule->step = count;
    else
        is_sound = false;
    if (!text.size)
        *rule = EVERY_HIT;
    return is_sound || !text.size ||
           FAIL(error, "expected a hit count such as 5, >=5, <5 or %%5, not '%.*s'",
                SPAN_ARGS(text));
}

HitRule breakpoint_rule_in_force(const Breakpoint *breakpoint)
{
    HitRule rule = breakpoint->rule;
    uint64_t first = (uint64_t)rule.first + breakpoint->hits_before_ignore;
    if (rule.ignore_serial)
        rule.first = (uint32_t)MINIMUM(first, UINT32_MAX);
    return rule;
}

bool breakpoint_count_hit(Breakpoint *breakpoint, HitRule rule)
{
    uint32_t hit = breakpoint->hits += breakpoint->hits < UINT32_MAX;
    return hit >= rule.first && hit <= rule.last && hit % rule.step == 0;
}

void breakpoint_set_condition(Breakpoint *breakpoint, Span condition)
{
    breakpoint->condition = arena_string(&breakpoint->arena, span_trim(condition));
}

void breakpoint_set_hit_expression(Breakpoint *breakpoint, Span expression)
{
    breakpoint->hit_expression = arena_string(&breakpoint->arena, expression);
}

void breakpoint_set_message(Breakpoint *breakpoint, Span message)
{
    breakpoint->message = arena_string(&breakpoint->arena, message);
}

void breakpoint_set_commands(Breakpoint *breakpoint, Span commands)
{
    breakpoint->commands = arena_string(&breakpoint->arena, commands);
}

void breakpoint_enable(Breakpoint *breakpoint, bool is_enabled)
{
    breakpoint->is_enabled = is_enabled;
    if (!is_enabled)
        VECTOR_EACH (site, &breakpoint->sites)
            site_disarm(site);
}

static Breakpoint *breakpoint_create(BreakpointKind kind, Span text)
{
    Breakpoint *breakpoint = memory_allocate(1, sizeof *breakpoint);
    *breakpoint = (Breakpoint){.kind = kind,
                               .is_enabled = true,
                               .condition = "",
                               .message = "",
                               .hit_expression = "",
                               .commands = "",
                               .rule = EVERY_HIT};
    breakpoint->text = arena_string(&breakpoint->arena, text);
    return breakpoint;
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

/* The search for a method breakpoint ends once user code has matched, except in further loads of
 * the same module file. */
static bool is_sought_in(const Breakpoint *breakpoint, const DebugModule *module)
{
    if (breakpoint->kind != BREAK_AT_CODE || !location_names_method(&breakpoint->location))
        return breakpoint->kind == BREAK_AT_CODE;
    VECTOR_EACH (site, &breakpoint->sites)
        if (site->place.module->is_user_code)
            return strcmp(site->place.module->module.path, module->module.path) == 0;
    return location_is_sought_in(&breakpoint->location, module);
}

bool breakpoints_seek_methods(const Breakpoints *breakpoints, const DebugModule *module)
{
    VECTOR_EACH (breakpoint, &breakpoints->all)
        if (location_names_method(&(*breakpoint)->location) && is_sought_in(*breakpoint, module))
            return true;
    return false;
}

static bool has_site_in_method(const Breakpoint *breakpoint, size_t site_count, Place place)
{
    for (size_t i = 0; i < site_count; i++)
        if (place_same_method(breakpoint->sites.items[i].place, place))
            return true;
    return false;
}

static bool check_place(Place place, Error *error)
{
    const char *reason = place_why_no_breakpoint(place);
    if (!reason)
        return true;
    CLEANUP(buffer_deinit) Buffer name = {0};
    place_name_method(&name, place);
    return FAIL(error, "cannot stop in %s: %s", buffer_string(&name), reason);
}

/* Fails only if every place is refused. breakpoints_arm reports individual refusals. */
static bool check_any_place(const Places *places, Error *error)
{
    VECTOR_EACH (place, places)
        if (check_place(*place, error))
            return true;
    return !places->count;
}

static bool find_sites(Breakpoint *breakpoint, DebugModule *module, Error *error)
{
    CLEANUP(vector_deinit) Places places = {0};
    if (is_sought_in(breakpoint, module) &&
        !(location_resolve(&breakpoint->location, module, &places, error) &&
          check_any_place(&places, error)))
        return false;
    size_t count_before = breakpoint->sites.count;
    VECTOR_EACH (place, &places)
        if (!has_site_in_method(breakpoint, count_before, *place))
            VECTOR_PUSH(&breakpoint->sites,
                        (Site){.place = *place, .address = breakpoint->location.address});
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

static Breakpoint *add_at_code(Breakpoints *breakpoints, Span text, const Location *location,
                               const DebugModules *modules, Error *error)
{
    Breakpoint *breakpoint = breakpoint_create(BREAK_AT_CODE, text);
    breakpoint->location = location_copy(location, &breakpoint->arena);
    breakpoint->process_id = location->address ? breakpoints->process_id : 0;
    if (!find_first_sites(breakpoint, modules, error)) {
        breakpoint_destroy(breakpoint);
        return NULL;
    }
    VECTOR_PUSH(&breakpoints->all, breakpoint);
    return breakpoint;
}

Breakpoint *breakpoints_add(Breakpoints *breakpoints, Span text, const Location *location,
                            const DebugModules *modules, Error *error)
{
    Breakpoint *breakpoint = add_at_code(breakpoints, text, location, modules, error);
    if (breakpoint)
        breakpoint->number = ++breakpoints->last_number;
    return breakpoint;
}

bool breakpoints_add_goal(Breakpoints *breakpoints, const Location *location,
                          const DebugModules *modules, Error *error)
{
    return add_at_code(breakpoints, (Span){0}, location, modules, error);
}

Breakpoint *breakpoints_add_catch(Breakpoints *breakpoints, BreakpointKind kind, Span types)
{
    Breakpoint *breakpoint = breakpoint_create(kind, types);
    breakpoint->number = ++breakpoints->last_number;
    VECTOR_PUSH(&breakpoints->all, breakpoint);
    return breakpoint;
}

static bool is_for_process(const Breakpoints *breakpoints, const Breakpoint *breakpoint)
{
    return !breakpoint->process_id || breakpoint->process_id == breakpoints->process_id;
}

static Breakpoint *add_copy(Breakpoints *breakpoints, const Breakpoint *model,
                            const DebugModules *modules)
{
    Breakpoint *copy = breakpoint_create(model->kind, span_of(model->text));
    copy->number = model->number;
    copy->process_id = model->process_id;
    copy->location = location_copy(&model->location, &copy->arena);
    VECTOR_PUSH(&breakpoints->all, copy);
    Error ignored;
    if (is_for_process(breakpoints, copy))
        find_first_sites(copy, modules, &ignored);
    return copy;
}

void breakpoints_put_copy(Breakpoints *breakpoints, const Breakpoint *model,
                          const DebugModules *modules)
{
    Error ignored;
    Breakpoint *copy = breakpoints_find(breakpoints, model->number, &ignored);
    copy = copy ? copy : add_copy(breakpoints, model, modules);
    copy->is_temporary = model->is_temporary;
    if (copy->rule.ignore_serial != model->rule.ignore_serial)
        copy->hits_before_ignore = copy->hits;
    copy->rule = model->rule;
    breakpoint_set_condition(copy, span_of(model->condition));
    breakpoint_set_message(copy, span_of(model->message));
    breakpoint_set_hit_expression(copy, span_of(model->hit_expression));
    breakpoint_set_commands(copy, span_of(model->commands));
    breakpoint_enable(copy, model->is_enabled);
}

Breakpoint *breakpoints_find(const Breakpoints *breakpoints, unsigned number, Error *error)
{
    VECTOR_EACH (breakpoint, &breakpoints->all)
        if (number && (*breakpoint)->number == number)
            return *breakpoint;
    error_format(error, "there is no breakpoint %u", number);
    return NULL;
}

void breakpoints_delete(Breakpoints *breakpoints, Breakpoint *breakpoint)
{
    VECTOR_REMOVE_IF(each, &breakpoints->all, *each == breakpoint);
    breakpoint_destroy(breakpoint);
}

void breakpoints_withdraw(Breakpoints *breakpoints, Breakpoint *breakpoint)
{
    breakpoints->last_number = breakpoint->number - 1;
    breakpoints_delete(breakpoints, breakpoint);
}

void breakpoints_delete_goals(Breakpoints *breakpoints)
{
    for (size_t i = breakpoints->all.count; i-- > 0;)
        if (!breakpoints->all.items[i]->number)
            breakpoints_delete(breakpoints, breakpoints->all.items[i]);
}

void breakpoints_forget_addresses(Breakpoints *breakpoints)
{
    VECTOR_EACH (each, &breakpoints->all) {
        Breakpoint *breakpoint = *each;
        if (!breakpoint->location.address)
            continue;
        breakpoint_enable(breakpoint, false);
        breakpoint->sites.count = 0;
        breakpoint->location.method = 0;
    }
}

bool breakpoints_enter_module(Breakpoints *breakpoints, DebugModule *module)
{
    bool found = false;
    VECTOR_EACH (each, &breakpoints->all) {
        Breakpoint *breakpoint = *each;
        size_t count_before = breakpoint->sites.count;
        Error error;
        if (is_for_process(breakpoints, breakpoint) && !find_sites(breakpoint, module, &error) &&
            !count_before && module->origin != MODULE_EMITTED)
            notice(&breakpoints->notices, "breakpoint %u stays pending: %s", breakpoint->number,
                   error.message);
        if (breakpoint->sites.count == count_before)
            continue;
        found = true;
        if (module->handle && breakpoint->number)
            TELL(&breakpoints->listener, bound, breakpoint, count_before);
    }
    return found;
}

/* The rewrite of the place's method; or null if the method is not to be rewritten. */
static const Rewrite *rewrite_of(Exact *exact, Place place)
{
    return exact_obstacle(exact, place) ? NULL : exact_rewrite(exact, place);
}

static const char *why_no_stop(Exact *exact, Place place)
{
    const Rewrite *rewrite = rewrite_of(exact, place);
    if (!rewrite)
        return exact_obstacle(exact, place);
    const TypedInstruction *typed = typing_at(&rewrite->typing, place.offset);
    return typed && typed->is_reachable ? "it is one step with the instruction before it"
                                        : "nothing leads there";
}

static void on_refusal(Breakpoints *breakpoints, const Breakpoint *breakpoint, Site *site)
{
    const Rewrite *rewrite = rewrite_of(breakpoints->exact, site->place);
    const Spill *spill = rewrite ? &rewrite->spill : NULL;
    Place from = site->place;
    Error error;
    if (spill && spill_has_stop(spill, from.offset))
        site_await_new_code(site, spill);
    else if (!site_move(site, spill, &error))
        notice(&breakpoints->notices, "breakpoint %u: %s", breakpoint->number, error.message);
    else if (breakpoint->number)
        TELL(&breakpoints->listener, moved, breakpoint, from, site->place,
             why_no_stop(breakpoints->exact, from));
}

static void arm(Breakpoints *breakpoints, const Breakpoint *breakpoint, Site *site)
{
    if (site->address) {
        site_arm_at_address(site);
        return;
    }
    const Rewrite *rewrite = rewrite_of(breakpoints->exact, site->place);
    exact_want(breakpoints->exact, site->place);
    if ((rewrite && !spill_has_stop(&rewrite->spill, site->place.offset)) || !site_arm(site))
        on_refusal(breakpoints, breakpoint, site);
    if (site == breakpoint->sites.items && place_is_intrinsic(site->place))
        notice(&breakpoints->notices,
               "the JIT may expand %s in place of a call, and then nothing stops in it",
               *breakpoint->text ? breakpoint->text : "that method");
}

/* Whether no breakpoint can be set at the place. If so, tells the user why. */
static bool is_refused(const Breakpoints *breakpoints, const Breakpoint *breakpoint, Place place)
{
    Error error;
    if (!place.module->handle || check_place(place, &error))
        return false;
    if (breakpoint->number)
        notice(&breakpoints->notices, "breakpoint %u: %s", breakpoint->number, error.message);
    else
        notice(&breakpoints->notices, "%s", error.message);
    return true;
}

void breakpoints_arm(Breakpoints *breakpoints)
{
    VECTOR_EACH (each, &breakpoints->all) {
        Breakpoint *breakpoint = *each;
        VECTOR_REMOVE_IF(site, &breakpoint->sites,
                         !site->is_tried && is_refused(breakpoints, breakpoint, site->place));
        VECTOR_EACH (site, &breakpoint->sites)
            if (breakpoint->is_enabled && site->place.module->handle && !site->is_tried)
                arm(breakpoints, breakpoint, site);
    }
}

/* Each compilation of a method adds an entry to the runtime's table for each breakpoint in the
 * method, hence the spare room. */
void breakpoints_make_room(Breakpoints *breakpoints)
{
    const Site *last = NULL;
    size_t count = 0;
    VECTOR_EACH (breakpoint, &breakpoints->all)
        VECTOR_EACH (site, &(*breakpoint)->sites) {
            size_t held = !!site->handle + !!site->gate + !!site->stand_in;
            last = held ? site : last;
            count += held;
        }
    if (!last || count < MANY_SITES || count <= breakpoints->room)
        return;
    breakpoints->room = count + count / 2;
    site_make_room(last, 2 * breakpoints->room);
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
    VECTOR_EACH (breakpoint, &breakpoints->all)
        VECTOR_REMOVE_IF(site, &(*breakpoint)->sites, site->place.module == module);
}

Breakpoint *breakpoints_with_handle(Breakpoints *breakpoints, const TargetBreakpoint *handle,
                                    Site **site)
{
    VECTOR_EACH (breakpoint, &breakpoints->all)
        VECTOR_EACH (each, &(*breakpoint)->sites)
            if (site_has(each, handle)) {
                *site = each;
                return *breakpoint;
            }
    return NULL;
}

void breakpoints_on_refusal(Breakpoints *breakpoints, const TargetBreakpoint *handle)
{
    Site *site = NULL;
    const Breakpoint *breakpoint = breakpoints_with_handle(breakpoints, handle, &site);
    if (breakpoint && handle == site->handle)
        on_refusal(breakpoints, breakpoint, site);
}
