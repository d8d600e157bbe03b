/* What a frame holds, and the frames around it. */
#include "console/tui/pages.h"
#include "debug/session/backtrace.h"
#include "debug/values/evaluation_stack.h"

enum {
    /* On each side of the selected one, since a deep stack is slow to walk. */
    MOST_FRAMES = 30
};

static void add_value_row(Scene *scene, Pane pane, const char *name, Span value)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    line_add(&line, STYLE_VARIABLE, span_of(name));
    line_format(&line, " = %.*s", SPAN_ARGS(value));
    page_add_row(scene, pane, &line, (Row){0});
}

static void add_stack_page(Scene *scene, const Context *context)
{
    CLEANUP(vector_deinit) Children slots = {0};
    Error why_not;
    bool is_known = frame_stack_slots(context->session, context->frame, &slots, &why_not);
    page_set_remark(scene, PANE_STACK, is_known ? "empty" : why_not.message);
    VECTOR_EACH (slot, &slots) {
        CLEANUP(buffer_deinit) Buffer value = {0};
        slot_spell(context, &value, slot, DETAIL_NORMAL);
        add_value_row(scene, PANE_STACK, slot->name, buffer_span(&value));
    }
    scene->pages[PANE_STACK].home = MAXIMUM(slots.count, 1) - 1;
}

static void add_locals_page(Scene *scene, const Context *context)
{
    CLEANUP(vector_deinit) Children variables = {0};
    frame_children(context->session, context->frame, &variables);
    VECTOR_EACH (variable, &variables) {
        CLEANUP(buffer_deinit) Buffer value = {0};
        child_spell(context, &value, variable,
                    (ValueStyle){.detail = DETAIL_NORMAL, .omits_types = true});
        if (variable->value.kind == VALUE_OBJECT) {
            buffer_text(&value, "  ");
            value_spell_type(&value, &variable->value);
        }
        add_value_row(scene, PANE_LOCALS, variable->name, buffer_span(&value));
    }
}

/* The frame, or the run of folded frames that it starts. Returns how many that was. */
static size_t add_call_row(Scene *scene, const View *view, const Frame *frame, bool is_selected)
{
    CLEANUP(buffer_deinit) Buffer line = {0}, label = {0};
    size_t folded = frame_count_folded(view->session, frame);
    if (folded) {
        frames_spell_folded(&label, view->session, frame, folded);
        line_add(&line, STYLE_MARGIN, buffer_span(&label));
    } else {
        line_format(&line, "#%zu ", frame->number);
        view_append_call_by_place(view, &line, frame);
    }
    page_add_row(scene, PANE_CALLS, &line,
                 (Row){.emphasis = is_selected ? EMPHASIS_CURRENT : EMPHASIS_NONE});
    return MAXIMUM(folded, 1);
}

static void add_calls_page(Scene *scene, const View *view, size_t selected)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    ThreadId thread = session_selection(view->session).thread;
    view_append_thread(view, &line, thread);
    scene->pages[PANE_CALLS].subject = arena_string(&scene->arena, buffer_span(&line));
    line.size = 0;
    size_t number = selected - MINIMUM(selected, MOST_FRAMES);
    const Frame *frame;
    for (size_t rows = 0;
         (frame = backtrace_frame(view->session, thread, number)) && rows <= MOST_FRAMES;
         rows += number > selected)
        number += add_call_row(scene, view, frame, number == selected);
    if (frame) {
        line_add(&line, STYLE_MARGIN, SPAN("(More frames follow.)"));
        page_add_row(scene, PANE_CALLS, &line, (Row){0});
    }
}

void add_watch_page(Scene *scene, Session *session, const AutoDisplays *displays)
{
    if (session_state(session) != SESSION_STOPPED)
        return;
    Context context = context_of_frame(session, session_selected_frame(session));
    context.calls = CALLS_TO_SHOW;
    CLEANUP(buffer_deinit) Buffer line = {0};
    VECTOR_EACH (display, displays) {
        display_spell(&line, &context, *display);
        page_add_row(scene, PANE_WATCH, &line, (Row){0});
    }
}

void add_state_pages(Scene *scene, const View *view, const Frame *frame)
{
    Context context = context_of_frame(view->session, frame);
    context.calls = CALLS_NONE;
    add_stack_page(scene, &context);
    add_locals_page(scene, &context);
    add_calls_page(scene, view, frame->number);
}
