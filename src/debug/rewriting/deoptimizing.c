#include "debug/rewriting/deoptimizing.h"

#include "debug/code_kind/code_kind.h"
#include "debug/code_kind/inliners.h"
#include "debug/modules/overwritten.h"
#include "debug/session/session_private.h"

void deoptimizations_deinit(Deoptimizations *deoptimizations)
{
    vector_deinit(&deoptimizations->all);
    vector_deinit(&deoptimizations->done);
    arena_deinit(&deoptimizations->arena);
}

static bool is_deoptimized(Place method)
{
    return target_method_is_deoptimized(method.module->handle, place_token(method));
}

/* Whether deoptimising may have replaced a rewrite. For a whole module this is a cautious guess,
 * since asking about each method would take longer than rewriting them all. */
static bool has_lost_rewrite(Place rewritten, Place deoptimized)
{
    const DebugModule *module = rewritten.module;
    if (rewritten.method)
        return is_deoptimized(rewritten);
    return module == deoptimized.module || debug_module_is_precompiled(module) ||
           !target_module_is_debuggable(module->handle);
}

/* The runtime's deoptimised version of a method replaces any rewrite, so those are queued again. */
static bool deoptimize_one(Session *session, Place method, Error *error)
{
    if (!session_require_ability(session, ABILITY_REWRITE, error))
        return false;
    module_check_overwriting(session, method.module);
    if (method.module->overwriting)
        return FAIL(error, OVERWRITTEN_REASON);
    if (!target_method_deoptimize(method.module->handle, place_token(method), error))
        return false;
    session->deoptimizations.count++;
    VECTOR_EACH (place, &session->exact.sent)
        if (has_lost_rewrite(*place, method))
            exact_want_again(&session->exact, *place);
    return true;
}

bool place_deoptimize_inliners(Session *session, Place method, unsigned after, Error *error)
{
    CLEANUP(vector_deinit) Places callers = {0};
    inliners_in_images(session, method, after, &callers);
    VECTOR_EACH (caller, &callers)
        if (!deoptimize_one(session, *caller, error))
            return false;
    return true;
}

/* The runtime finds the inliners by itself, except in a module that it is still loading. */
bool place_deoptimize(Session *session, Place method, Error *error)
{
    return deoptimize_one(session, method, error) &&
           place_deoptimize_inliners(session, method, 0, error);
}

static void list_stale_frames_of(Session *session, ThreadId thread, Places *methods)
{
    const Frame *frame;
    for (size_t number = 0; (frame = session_thread_frame(session, thread, number)); number++)
        if (!frame->is_rewritten && !places_have_method(methods, frame->place) &&
            is_deoptimized(frame->place) &&
            code_kind_of_frame(session, frame).optimisation != OPTIMISATION_OFF)
            VECTOR_PUSH(methods, frame->place);
}

void session_list_stale_frames(Session *session, Places *methods)
{
    VECTOR_EACH (thread, &session->threads)
        list_stale_frames_of(session, thread->id, methods);
}

/* A method that was asked for is in `done` even before its module is loaded. */
static bool deoptimize_in(Session *session, const Location *location, DebugModule *module,
                          Places *done, Error *error)
{
    size_t first = done->count;
    if (!location_is_sought_in(location, module))
        return true;
    if (!location_resolve(location, module, done, error))
        return false;
    for (size_t i = first; i < done->count && module->handle; i++) {
        if (!place_deoptimize(session, done->items[i], error))
            return false;
        VECTOR_PUSH(&session->deoptimizations.done, done->items[i]);
    }
    return true;
}

static void deoptimize_or_tell(Session *session, const Location *location, DebugModule *module)
{
    CLEANUP(vector_deinit) Places done = {0};
    Error error;
    if (!deoptimize_in(session, location, module, &done, &error))
        notice(&session->listener.notices, "%.*s was not deoptimised: %s",
               SPAN_ARGS(location->name), error.message);
}

void session_add_deoptimization(Session *session, const Location *location)
{
    Deoptimizations *kept = &session->deoptimizations;
    VECTOR_PUSH(&kept->all, location_copy(location, &kept->arena));
    VECTOR_EACH (module, &session->modules)
        if ((*module)->handle)
            deoptimize_or_tell(session, location, *module);
}

void deoptimizing_enter_module(Session *session, DebugModule *module)
{
    const Notices *notices = &session->listener.notices;
    Error error;
    VECTOR_EACH (method, &session->deoptimizations.done)
        if (!place_deoptimize_inliners(session, *method, module->load_number - 1, &error))
            notice(notices, "%.*s: %s", SPAN_ARGS(debug_module_name(module)), error.message);
    VECTOR_EACH (location, &session->deoptimizations.all)
        deoptimize_or_tell(session, location, module);
}

void deoptimizing_leave_module(Deoptimizations *deoptimizations, const DebugModule *module)
{
    VECTOR_REMOVE_IF(method, &deoptimizations->done, method->module == module);
}

static void report_outcome(Session *session, const Places *done, Buffer *report)
{
    places_name_methods(report, done);
    buffer_text(report,
                " will run debuggable code from its next call on, as will all that inlined it.\n");
    CLEANUP(vector_deinit) Places stale = {0};
    session_list_stale_frames(session, &stale);
    if (!stale.count)
        return;
    buffer_text(report, "Calls that are under way keep their optimised code: ");
    places_name_methods(report, &stale);
    buffer_text(report, ".\n");
}

/* The user's code comes first, as it does for a breakpoint. */
bool session_deoptimize(Session *session, Span name, Buffer *report, Error *error)
{
    Location location;
    CLEANUP(vector_deinit) Places done = {0};
    if (!name.size)
        return FAIL(error, "expected the name of a method");
    if (!session_parse_location(session, name, &location, &session->arena, error))
        return false;
    for (int user_code = 1; user_code >= 0 && !done.count; user_code--)
        VECTOR_EACH (module, &session->modules)
            if ((*module)->is_user_code == user_code &&
                !deoptimize_in(session, &location, *module, &done, error))
                return false;
    Deoptimizations *kept = &session->deoptimizations;
    VECTOR_PUSH(&kept->all, location_copy(&location, &kept->arena));
    if (done.count)
        report_outcome(session, &done, report);
    else
        buffer_format(report, "%.*s will be deoptimised once a module that has it is loaded.\n",
                      SPAN_ARGS(name));
    return true;
}
