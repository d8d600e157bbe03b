/* The commands that show and select threads and frames. */
#include "console/command.h"
#include "debug/code_kind/address.h"
#include "debug/session/backtrace.h"
#include "debug/values/evaluation_stack.h"

/* Shows the frame, or the run of frames that it starts. Returns how many that was. */
static size_t show_frames(const View *view, const Frame *frame, bool folds)
{
    Session *session = view->session;
    if (frame_starts_awaiters(session, frame))
        view_label(SPAN(AWAITERS_LABEL));
    CLEANUP(buffer_deinit) Buffer label = {0};
    size_t folded = folds ? frame_count_folded(session, frame) : 0;
    if (folded)
        frames_spell_folded(&label, session, frame, folded);
    else if (frame->native_call.is_made)
        frame_spell_native_call(&label, session, frame);
    if (label.size)
        view_label(buffer_span(&label));
    if (!folded)
        view_frame(view, frame);
    return MAXIMUM(folded, 1);
}

bool command_backtrace(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    uint32_t count = UINT32_MAX;
    bool folds = true;
    for (Span word; (word = command_take_word(&text)).size;)
        if (span_is(word, "-all"))
            folds = false;
        else if (!command_parse_number(word, &count, error))
            return false;
    if (!session_require_frame(session, error))
        return false;
    ThreadId thread = session_selection(session).thread;
    const Frame *frame = backtrace_frame(session, thread, 0);
    for (; frame && count; count--)
        frame = backtrace_frame(session, thread,
                                frame->number + show_frames(&interpreter->view, frame, folds));
    if (frame)
        print_line("(More frames follow.)");
    return true;
}

static bool select_frame(View *view, size_t number, Error *error)
{
    if (!session_select_frame(view->session, number, error))
        return false;
    view_selection(view);
    return true;
}

bool command_frame(Interpreter *interpreter, Span text, Error *error)
{
    uint32_t number = (uint32_t)session_selection(interpreter->view.session).frame;
    return command_parse_number(text, &number, error) &&
           select_frame(&interpreter->view, number, error);
}

bool command_up(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    uint32_t count = 1;
    const Frame *frame =
        command_parse_number(text, &count, error) ? session_require_frame(session, error) : NULL;
    if (!frame)
        return false;
    for (const Frame *caller; count && (caller = frame_caller(session, frame)); count--)
        frame = caller;
    return select_frame(&interpreter->view, frame->number + count, error);
}

bool command_down(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    uint32_t count = 1;
    const Frame *frame =
        command_parse_number(text, &count, error) ? session_require_frame(session, error) : NULL;
    if (!frame)
        return false;
    for (; count && frame; count--)
        frame = frame_callee(session, frame);
    return frame ? select_frame(&interpreter->view, frame->number, error)
                 : FAIL(error, "there is no frame below frame 0");
}

bool info_stack(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    Session *session = interpreter->view.session;
    const Frame *frame = session_require_frame(session, error);
    CLEANUP(vector_deinit) Children slots = {0};
    if (!frame || !frame_stack_slots(session, frame, &slots, error))
        return false;
    Context context = context_of_frame(session, frame);
    VECTOR_EACH (slot, &slots) {
        CLEANUP(buffer_deinit) Buffer line = {0}, value = {0};
        slot_spell(&context, &value, slot, DETAIL_NORMAL);
        line_add(&line, STYLE_VARIABLE, span_of(slot->name));
        line_format(&line, " = %s", buffer_string(&value));
        line_print(&line);
    }
    if (!slots.count)
        print_line("The evaluation stack is empty.");
    return true;
}

bool info_threads(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    Session *session = interpreter->view.session;
    if (!session_require_stop(session, error))
        return false;
    CLEANUP(buffer_deinit) Buffer line = {0};
    const Thread *thread;
    for (size_t i = 0; (thread = session_nth_thread(session, i)); i++) {
        const Frame *frame = session_user_frame(session, thread->id);
        frame = frame ? frame : session_thread_frame(session, thread->id, 0);
        line_format(&line, thread->id == session_selection(session).thread ? "* " : "  ");
        view_append_thread(&interpreter->view, &line, thread->id);
        if (session_thread_is_frozen(session, thread->id))
            line_format(&line, ", frozen,");
        line_format(&line, frame ? " in " : " is not in managed code");
        if (frame)
            view_append_call(&interpreter->view, &line, frame);
        line_print(&line);
    }
    return true;
}

static void enter_thread(View *view, ThreadId id)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    session_select_thread(view->session, id);
    session_select_user_frame(view->session);
    view->last_thread = id;
    view_append_thread(view, &line, id);
    line_print(&line);
}

/* A failure in one thread is shown, and the rest have their turn. */
static bool apply_to_all(Interpreter *interpreter, Span command)
{
    Session *session = interpreter->view.session;
    FrameSelection selection = session_selection(session);
    const Thread *thread;
    for (size_t i = 0;
         session_state(session) == SESSION_STOPPED && (thread = session_nth_thread(session, i));
         i++) {
        Error error;
        enter_thread(&interpreter->view, thread->id);
        if (!command_execute(interpreter, command, &error))
            print_line("(%s)", error.message);
    }
    if (session_state(session) == SESSION_STOPPED) {
        session_restore_selection(session, selection);
        interpreter->view.last_thread = selection.thread;
    }
    return true;
}

bool command_thread(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    if (!session_require_stop(session, error))
        return false;
    if (span_take(&text, SPAN("apply all ")))
        return span_search(text, SPAN("apply all ")) == text.size
                   ? apply_to_all(interpreter, text)
                   : FAIL(error, "'apply all' cannot be applied to all");
    uint32_t number = session_selection(session).thread;
    if (!command_parse_number(text, &number, error))
        return false;
    const Thread *thread = session_find_thread(session, number);
    if (!thread)
        return FAIL(error, "there is no thread %u; 'info threads' lists them", number);
    enter_thread(&interpreter->view, thread->id);
    view_selection(&interpreter->view);
    return true;
}
