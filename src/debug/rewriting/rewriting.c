#include "debug/rewriting/rewriting.h"

#include "debug/breakpoints/arming.h"
#include "debug/modules/overwritten.h"
#include "debug/session/events.h"
#include "debug/session/session_private.h"
#include "target/agent.h"
#include "target/call.h"

enum {
    PATIENCE_MILLISECONDS = 2000 /* A thread that we hold may have a lock that the agent needs. */
};

void session_queue_module(Session *session, DebugModule *module)
{
    exact_enter_module(&session->exact, module,
                       module->is_user_code || !session->settings.just_my_code);
}

void session_set_exact(Session *session, ExactMode mode)
{
    session->settings.exact = mode;
    VECTOR_EACH (module, &session->modules)
        if ((*module)->handle)
            session_queue_module(session, *module);
    VECTOR_EACH (breakpoint, &session->breakpoints.all)
        VECTOR_EACH (site, &(*breakpoint)->sites)
            if (site->is_tried && !site->address)
                exact_want(&session->exact, site->place);
    session_recheck_inliners(session);
}

typedef VECTOR(TargetBodies) Batches;

static void batches_deinit(Batches *batches)
{
    VECTOR_EACH (bodies, batches)
        target_bodies_deinit(bodies);
    vector_deinit(batches);
}

static void add_spill(TargetBodies *bodies, uint32_t method, const Spill *spill)
{
    target_bodies_add(bodies, token_make(TABLE_METHOD, method), buffer_span(&spill->body),
                      buffer_span(&spill->locals), &spill->points.items->original,
                      (uint32_t)spill->points.count);
}

static void add_module(Exact *exact, TargetBodies *bodies, DebugModule *module)
{
    CLEANUP(typing_deinit) Typing typing = exact_typing(exact, module);
    ROWS_EACH (method, metadata_all(debug_module_metadata(module), TABLE_METHOD)) {
        CLEANUP(spill_deinit) Spill spill = {0};
        Error ignored;
        if (exact_spill(&typing, (Place){module, method, 0}, &spill, &ignored))
            add_spill(bodies, method, &spill);
    }
}

static TargetBodies pack(Exact *exact, Place place)
{
    TargetBodies bodies;
    target_bodies_init(&bodies, place.module->handle);
    if (place.method)
        add_spill(&bodies, place.method, &exact_rewrite(exact, place)->spill);
    else
        add_module(exact, &bodies, place.module);
    return bodies;
}

/* A thread that starts meanwhile is held as the others are. */
static bool await_agent(void *context, Waitable answer)
{
    Session *session = context;
    Deadline deadline = deadline_in(PATIENCE_MILLISECONDS);
    while (!session->has_exited && session_await_event(session, answer, deadline)) {
        TargetEvent event = session_take_event(session);
        if (target_event_halts(&event)) {
            target_call_hold_all(session->target);
            target_continue(session->target);
        }
    }
    return is_ready(answer);
}

static void send_batches(Session *session, const Places *places, const Batches *batches)
{
    Exact *exact = &session->exact;
    AgentWaiter waiter = {await_agent, session};
    Error error;
    if (!target_agent_connect(session->target, &waiter, &error)) {
        exact->refusal = arena_string(&exact->arena, span_of(error.message));
        if (!session->has_exited)
            notice(&session->listener.notices, "the program stops only where the JIT allows: %s",
                   exact->refusal);
        return;
    }
    for (size_t i = 0; i < batches->count; i++)
        if (batches->items[i].count &&
            !target_agent_replace(session->target, &batches->items[i], &waiter, &error))
            exact_refuse_module(exact, places->items[i].module, error.message);
}

void session_refresh_threads(Session *session)
{
    CLEANUP(vector_deinit) Places places = {0};
    CLEANUP(batches_deinit) Batches batches = {0};
    VECTOR_EACH (place, &session->exact.queue) {
        module_check_overwriting(session, place->module);
        if (place->module->overwriting)
            continue;
        VECTOR_PUSH(&places, *place);
        if (!places_have_method(&session->exact.sent, *place))
            VECTOR_PUSH(&session->exact.sent, *place);
        VECTOR_PUSH(&batches, pack(&session->exact, *place));
    }
    session->exact.queue.count = 0;
    target_call_hold_all(session->target);
    target_continue(session->target);
    if (places.count)
        send_batches(session, &places, &batches);
    Error ignored;
    if (target_pause(session->target, &ignored))
        target_call_release_others(session->target);
}

/* If the target cannot rewrite, this drops the queue and notes the reason. */
static bool check_rewritable(Session *session)
{
    Error error;
    if (session_require_ability(session, ABILITY_REWRITE, &error))
        return true;
    session->exact.refusal = arena_string(&session->exact.arena, span_of(error.message));
    session->exact.queue.count = 0;
    return false;
}

/* The runtime accepts no profiler agent until it has started, which a second loaded module
 * shows. */
void session_rewrite_methods(Session *session)
{
    size_t loaded = 0;
    VECTOR_EACH (module, &session->modules)
        loaded += (*module)->handle != NULL;
    while (session->exact.queue.count && loaded > 1 && !session->has_exited &&
           check_rewritable(session))
        session_refresh_threads(session);
}

const char *frame_why_inexact(Session *session, const Frame *frame)
{
    const char *obstacle = exact_obstacle(&session->exact, frame->place);
    if (frame->is_suspended)
        return "it is suspended at an await";
    if (frame->is_rewritten && !frame->is_deoptimised)
        return "another profiler has rewritten it";
    if (obstacle)
        return obstacle;
    return exact_is_wanted(&session->exact, frame->place)
               ? "it was already running when it was rewritten"
               : "it was already running, and had no breakpoint when it was called";
}

void session_explain_inexact(Session *session, const Frame *frame)
{
    if (!frame || frame->is_exact || place_same_method(frame->place, session->exact.last_explained))
        return;
    session->exact.last_explained = frame->place;
    CLEANUP(buffer_deinit) Buffer name = {0};
    place_name_method(&name, frame->place);
    notice(&session->listener.notices, "%s stops only where the JIT allows: %s",
           buffer_string(&name), frame_why_inexact(session, frame));
}
