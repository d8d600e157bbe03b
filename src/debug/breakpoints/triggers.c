#include "debug/breakpoints/triggers.h"

#include "base/text.h"
#include "debug/expressions/evaluate.h"
#include "debug/expressions/syntax/tree.h"
#include "debug/expressions/template.h"
#include "debug/modules/loading.h"
#include "debug/modules/user_code.h"
#include "debug/rewriting/rewriting.h"
#include "debug/session/session_private.h"
#include "debug/tasks/async_method.h"
#include "debug/tasks/escaping.h"
#include "format/pdb/names.h"

/* Until a breakpoint has sites, only the name of its file can tell the language. */
static bool equals_may_compare(const Breakpoint *breakpoint)
{
    VECTOR_EACH (site, &breakpoint->sites)
        if (language_compares_with_equals(place_language(site->place)))
            return true;
    const Location *location = &breakpoint->location;
    return !breakpoint->sites.count &&
           !(location->kind == LOCATION_LINE && (span_ends_with(location->name, SPAN(".cs")) ||
                                                 span_ends_with(location->name, SPAN(".il"))));
}

bool trigger_check_condition(Session *session, const Breakpoint *breakpoint, Span condition,
                             Error *error)
{
    Grammar grammar = {equals_may_compare(breakpoint), .never_assigns = true};
    return !span_trim(condition).size || expression_parse(session, condition, grammar, error);
}

/* In VB, comparing an empty nullable gives Nothing, which a condition takes for false. */
static bool is_truth_value(const Value *value)
{
    return value_is(value, ELEMENT_BOOLEAN) ||
           (value->kind == VALUE_NULL &&
            type_equal(type_nullable_of(value->declared), type_primitive(ELEMENT_BOOLEAN)));
}

/* A condition that cannot be evaluated stops the program, so that the user can mend it. */
static bool condition_holds(const Context *context, const Breakpoint *breakpoint, bool *has_failed)
{
    Value value;
    Error error;
    *has_failed = !evaluate(context, span_of(breakpoint->condition), &value, &error) ||
                  !(is_truth_value(&value) || FAIL(&error, "it is neither true nor false"));
    if (*has_failed && !context->session->has_exited)
        notice(&context->session->listener.notices, "the condition of breakpoint %u failed: %s",
               breakpoint->number, error.message);
    return !*has_failed && value.bits;
}

static Span count_in(Span hit_rule)
{
    return span_skip(hit_rule, hit_rule_relation(hit_rule).size);
}

bool trigger_check_hit_expression(Session *session, Span text, Error *error)
{
    CLEANUP(buffer_deinit) Buffer sample = {0};
    buffer_format(&sample, "%.*s1", SPAN_ARGS(hit_rule_relation(text)));
    uint32_t number;
    Error ignored;
    return !parse_number(span_trim(count_in(text)), 10, &number) &&
           hit_rule_parse(&(HitRule){0}, buffer_span(&sample), &ignored) &&
           expression_parse(session, count_in(text), (Grammar){.never_assigns = true}, error);
}

/* Like a condition, a count that cannot be evaluated stops the program. */
static HitRule evaluate_hit_rule(const Context *context, const Breakpoint *breakpoint)
{
    Span text = span_of(breakpoint->hit_expression);
    CLEANUP(buffer_deinit) Buffer plain = {0};
    Value count;
    HitRule rule;
    Error error;
    if (evaluate(context, count_in(text), &count, &error)) {
        buffer_add(&plain, hit_rule_relation(text));
        value_spell(context, &plain, &count, (ValueStyle){.detail = DETAIL_BRIEF});
        if (hit_rule_parse(&rule, buffer_span(&plain), &error))
            return rule;
    }
    notice(&context->session->listener.notices, "the hit condition of breakpoint %u failed: %s",
           breakpoint->number, error.message);
    return EVERY_HIT;
}

static void log_message(const Context *context, const Breakpoint *breakpoint)
{
    const SessionListener *listener = &context->session->listener;
    CLEANUP(buffer_deinit) Buffer text = {0};
    template_expand_message(context, &text, span_of(breakpoint->message));
    TELL(listener, output, OUTPUT_BREAKPOINT, buffer_span(&text));
}

static bool wants_stop(Session *session, Breakpoint *breakpoint)
{
    if (!breakpoint->is_enabled)
        return false;
    Context context = context_of_frame(session, NULL);
    context.never_assigns = true;
    if (*breakpoint->condition || *breakpoint->message || *breakpoint->hit_expression)
        context.frame = session_selected_frame(session);
    bool has_failed = false;
    if (*breakpoint->condition && !condition_holds(&context, breakpoint, &has_failed))
        return has_failed;
    if (!breakpoint_count_hit(breakpoint, *breakpoint->hit_expression
                                              ? evaluate_hit_rule(&context, breakpoint)
                                              : breakpoint_rule_in_force(breakpoint)))
        return false;
    if (*breakpoint->message)
        log_message(&context, breakpoint);
    return !*breakpoint->message;
}

static Stop stop_for(Session *session, Breakpoint *breakpoint, StopReason reason)
{
    if (!wants_stop(session, breakpoint))
        return (Stop){0};
    Stop stop = {reason, session->selected_thread, breakpoint->number,
                 .commands = arena_string(&session->arena, span_of(breakpoint->commands))};
    if (breakpoint->is_temporary)
        breakpoints_delete(&session->breakpoints, breakpoint);
    return stop;
}

/* Whether a hit on a site's gate or stand-in (see Site) counts as a hit on the site itself. */
static bool counts_in_place(Session *session, const Breakpoint *breakpoint, Site *site,
                            const TargetBreakpoint *handle)
{
    const Frame *frame = session_frame(session, 0);
    if (frame && site->address) {
        site_arm_in_frame(site, frame->handle);
        return frame_instruction_address(frame) == site->address;
    }
    if (frame && frame->is_exact)
        site_on_new_code(site);
    if (!frame || frame->is_exact || handle != site->stand_in)
        return false;
    const BreakpointListener *listener = &session->breakpoints.listener;
    if (breakpoint->number && !site->was_stood_in_for)
        TELL(listener, moved, breakpoint, site->place, frame->place,
             frame_why_inexact(session, frame));
    site->was_stood_in_for = true;
    return true;
}

Stop trigger_breakpoint(Session *session, const TargetEvent *event)
{
    Site *site = NULL;
    Breakpoint *breakpoint =
        breakpoints_with_handle(&session->breakpoints, event->breakpoint, &site);
    if (!breakpoint || (event->breakpoint != site->handle &&
                        !counts_in_place(session, breakpoint, site, event->breakpoint)))
        return (Stop){0};
    StopReason goal = breakpoint->location.kind == LOCATION_ENTRY ? STOP_ENTRY : STOP_ARRIVAL;
    return stop_for(session, breakpoint, breakpoint->number ? STOP_BREAKPOINT : goal);
}

/* Exceptions. */

static bool is_or_derives_from(Session *session, const Type *type, Span name)
{
    TYPE_AND_BASES (each, session, type) {
        CLEANUP(buffer_deinit) Buffer full_name = {0};
        Definition definition = type_definition(session, each);
        if (definition.row)
            name_type(&full_name, definition.metadata, definition.row);
        if (name_has_tail(buffer_span(&full_name), name))
            return true;
    }
    return false;
}

/* The filter's type names are separated by commas or spaces. Those after a `!` are excluded. */
static bool filter_admits(Session *session, const char *filter, const Type *type)
{
    bool is_excluding = false, has_wanted = false, is_wanted = false;
    for (; *(filter += strspn(filter, ", ")); filter += strcspn(filter, ", ")) {
        Span name = span_make(filter, strcspn(filter, ", "));
        is_excluding |= span_take(&name, SPAN("!"));
        bool matches = name.size && is_or_derives_from(session, type, name);
        if (is_excluding && matches)
            return false;
        has_wanted |= !is_excluding;
        is_wanted |= matches;
    }
    return is_wanted || !has_wanted;
}

static Stop stop_at_exception(Session *session, BreakpointKind kind, StopReason reason)
{
    for (size_t i = 0; i < session->breakpoints.all.count; i++) {
        Breakpoint *breakpoint = session->breakpoints.all.items[i];
        if (breakpoint->kind != kind ||
            !filter_admits(session, breakpoint->text, value_of_exception(session).type))
            continue;
        session_select_user_frame(session);
        Stop stop = stop_for(session, breakpoint, reason);
        if (stop.reason)
            return stop;
    }
    return (Stop){0};
}

static bool has_catchpoint(const Session *session, BreakpointKind kind)
{
    VECTOR_EACH (breakpoint, &session->breakpoints.all)
        if ((*breakpoint)->kind == kind && (*breakpoint)->is_enabled)
            return true;
    return false;
}

static Stop stop_before_handler(Session *session, const TargetEvent *event, bool met_user_code)
{
    Place handler = {session_module(session, event->module), token_row(event->method),
                     event->offset};
    if (handler.module && handler.module->is_user_code && place_is_in_fatal_handler(handler))
        return (Stop){.reason = STOP_USER_UNHANDLED, .thread = event->thread};
    if (handler.module && met_user_code && has_catchpoint(session, BREAK_ON_USER_UNHANDLED) &&
        (!place_is_user_code(session, handler) || exception_escapes_from(session, handler)))
        return stop_at_exception(session, BREAK_ON_USER_UNHANDLED, STOP_USER_UNHANDLED);
    return (Stop){0};
}

/* Without Just My Code marks, the runtime cannot report that an exception has reached user code. A
 * throw in user code counts instead. */
static bool reaches_user_code(Session *session, const TargetEvent *event)
{
    if (!session->lacks_user_marks)
        return event->phase == EXCEPTION_REACHED_USER_CODE;
    const Frame *frame = event->phase == EXCEPTION_THROWN ? session_frame(session, 0) : NULL;
    return frame && place_is_user_code(session, frame->place);
}

Stop trigger_exception(Session *session, const TargetEvent *event)
{
    if (event->phase == EXCEPTION_UNHANDLED)
        return (Stop){.reason = STOP_UNHANDLED, .thread = event->thread};
    Thread *thread = session_thread(session, event->thread);
    if (!thread)
        return (Stop){0};
    bool met_user_code = thread->exception_met_user_code;
    bool meets_user_code = reaches_user_code(session, event);
    thread->exception_met_user_code = meets_user_code;
    if (session->settings.just_my_code ? meets_user_code : event->phase == EXCEPTION_THROWN)
        return stop_at_exception(session, BREAK_ON_THROW, STOP_THROWN);
    if (event->phase == EXCEPTION_HANDLER_FOUND)
        return stop_before_handler(session, event, met_user_code);
    return (Stop){0};
}
