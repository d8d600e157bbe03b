#include "debug/breakpoints/arming.h"

#include "debug/code_kind/inliners.h"
#include "debug/modules/overwritten.h"
#include "debug/session/session_private.h"
#include "target/compiled.h"

static void warn_of_stale_frames(Session *session, const char *name, Place method)
{
    CLEANUP(vector_deinit) Places stale = {0};
    CLEANUP(buffer_deinit) Buffer names = {0};
    session_list_stale_frames(session, &stale);
    VECTOR_REMOVE_IF(each, &stale, place_same_method(*each, method));
    places_name_methods(&names, &stale);
    if (stale.count)
        notice(&session->listener.notices,
               "%s may be inlined in the optimised code that is still running %s, and does not "
               "stop there until the next call",
               name, buffer_string(&names));
}

/* The JIT never inlines a rewritten method. So after the first call, when `after` is nonzero, only
 * newly loaded ReadyToRun images can hold inlined copies. */
static void deoptimize_inliners(Session *session, const char *name, Place method, unsigned after)
{
    bool needs_runtime = !after && jit_may_inline(session, method);
    Error error;
    if (!(needs_runtime ? place_deoptimize(session, method, &error)
                        : place_deoptimize_inliners(session, method, after, &error)))
        notice(&session->listener.notices, "%s does not stop where it is inlined: %s", name,
               error.message);
}

static void warn_of_images(Session *session, const char *name, Place method, unsigned after)
{
    CLEANUP(vector_deinit) Places callers = {0};
    CLEANUP(buffer_deinit) Buffer names = {0};
    inliners_in_images(session, method, after, &callers);
    places_name_methods(&names, &callers);
    if (callers.count)
        notice(&session->listener.notices,
               "%s does not stop where it is inlined: in the precompiled code of %s; try "
               "'deoptimize %s'",
               name, buffer_string(&names), name);
}

/* Warns that the JIT may inline the method. A user's non-virtual method without direct callers
 * needs no warning: it is called through a delegate, or not at all. */
static void warn_of_jit(Session *session, const char *name, Place method)
{
    CLEANUP(vector_deinit) Places callers = {0};
    CLEANUP(buffer_deinit) Buffer names = {0};
    inliners_of_jit(session, method, &callers);
    places_name_methods(&names, &callers);
    if (callers.count || !method.module->is_user_code || place_is_virtual(method))
        notice(&session->listener.notices,
               "%s does not stop where the JIT inlines it, as it may when it optimises %s; try "
               "--no-optimize=%.*s",
               name, callers.count ? buffer_string(&names) : "a caller",
               SPAN_ARGS(debug_module_assembly(method.module)));
}

static void check_inliners(Session *session, Place method)
{
    uint32_t key[] = {method.module->id, method.method};
    uint64_t *last_load = &map_insert(&session->inliners_checked, MAP_KEY(key))->value;
    unsigned after = (unsigned)*last_load;
    *last_load = session->last_load_number;
    if (after == session->last_load_number)
        return;
    CLEANUP(buffer_deinit) Buffer text = {0};
    place_name_method(&text, method);
    const char *name = buffer_string(&text);
    unsigned count_before = session->deoptimizations.count;
    if (session->settings.exact != EXACT_OFF) {
        deoptimize_inliners(session, name, method, after);
    } else {
        warn_of_images(session, name, method, after);
        if (!after && jit_may_inline(session, method))
            warn_of_jit(session, name, method);
    }
    if (!after && session->deoptimizations.count != count_before)
        warn_of_stale_frames(session, name, method);
}

/* The debugging library reaches only one native code version of a method directly. Any other
 * version can be reached only through a frame that runs it. */
static void arm_through_frame(Session *session, Site *site)
{
    CompiledCode code;
    const Frame *frame = target_compiled_at(session->target, site->address, &code)
                             ? session_frame_of_code(session, code.range.start)
                             : NULL;
    if (frame)
        site_arm_in_frame(site, frame->handle);
}

static bool has_site_to_arm(const Breakpoints *breakpoints, const DebugModule *module)
{
    VECTOR_EACH (breakpoint, &breakpoints->all)
        VECTOR_EACH (site, &(*breakpoint)->sites)
            if (site->place.module == module && (*breakpoint)->is_enabled && !site->is_tried)
                return true;
    return false;
}

void session_arm_breakpoints(Session *session)
{
    VECTOR_EACH (module, &session->modules)
        if ((*module)->handle && has_site_to_arm(&session->breakpoints, *module))
            module_check_overwriting(session, *module);
    breakpoints_arm(&session->breakpoints);
    VECTOR_EACH (breakpoint, &session->breakpoints.all)
        VECTOR_EACH (site, &(*breakpoint)->sites) {
            if (site->address && site->gate)
                arm_through_frame(session, site);
            else if (!site->address && site->is_tried &&
                     (*breakpoint)->location.kind != LOCATION_ENTRY)
                check_inliners(session, site->place);
        }
}

void session_recheck_inliners(Session *session)
{
    map_deinit(&session->inliners_checked);
    session->inliners_checked = (Map){0};
    session_arm_breakpoints(session);
}
