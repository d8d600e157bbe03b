/* The requests for threads, their frames and their exceptions. */
#include "dap/adapter.h"
#include "debug/code_kind/address.h"
#include "debug/code_kind/code_kind.h"
#include "debug/modules/user_code.h"
#include "debug/session/backtrace.h"
#include "debug/session/execution.h"
#include "debug/values/access.h"
#include "debug/values/exception.h"
#include "debug/values/method_text.h"
#include "debug/values/type_text.h"

enum {
    FRAMES_COUNTED_AHEAD = 200,
    DEEPEST_INNER_EXCEPTION = 8,
};

bool request_threads(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    (void)arguments;
    (void)error;
    Session *session = adapter->session;
    HOLD_UNTIL_SCOPE_ENDS(session);
    json_t *threads = json_put_list(body, "threads");
    const Thread *thread;
    for (size_t i = 0; (thread = session_nth_thread(session, i)); i++) {
        CLEANUP(buffer_deinit) Buffer name = {0};
        session_name_thread(session, thread->id, &name);
        if (!name.size)
            buffer_format(&name, "Thread %u", thread->id);
        if (session_thread_is_frozen(session, thread->id))
            buffer_text(&name, " (frozen)");
        json_t *described = json_add_object(threads);
        json_put_number(described, "id", thread->id);
        json_put_text(described, "name", buffer_span(&name));
    }
    return true;
}

/* An editor opens the first frame that has a source. So non-user code is given a source only where
 * the user has asked for that code. */
static void describe_frame(Adapter *adapter, json_t *described, const Frame *frame)
{
    Session *session = adapter->session;
    CLEANUP(buffer_deinit) Buffer name = {0};
    frame_spell_method(&name, session, frame);
    frame_spell_mark(&name, session, frame);
    json_put_number(described, "id",
                    reference_add(adapter, (ClientReference){REFERENCE_FRAME, .frame = frame}));
    json_put_text(described, "name", buffer_span(&name));
    json_put_number(described, "moduleId", frame->place.module->id);
    json_put_number(described, "line", 0);
    json_put_number(described, "column", 0);
    put_address(adapter, described, "instructionPointerReference", frame->place,
                adapter->shows_machine_code ? frame_instruction_address(frame) : 0);
    bool is_users = place_is_user_code(session, frame->place);
    const Stop *stop = session_stop(session);
    bool is_sought = !frame->number && frame->thread == stop->thread && stop_was_sought(stop);
    if (is_users || is_sought || place_line(frame->place).line ||
        (!session_settings(session)->just_my_code && stop_was_sought(stop)))
        describe_place(adapter, described, frame->place);
    if (!is_users && !is_sought)
        json_put_string(described, "presentationHint", "subtle");
}

/* The row before a frame that calls native code, or that is the first to await. Its id refers to
 * that frame. */
static void describe_label(Adapter *adapter, json_t *described, const Frame *frame)
{
    CLEANUP(buffer_deinit) Buffer name = {0};
    if (frame->is_suspended)
        buffer_text(&name, AWAITERS_LABEL);
    else
        frame_spell_native_call(&name, adapter->session, frame);
    json_put_number(described, "id",
                    reference_add(adapter, (ClientReference){REFERENCE_FRAME, .frame = frame}));
    json_put_text(described, "name", buffer_span(&name));
    json_put_number(described, "line", 0);
    json_put_number(described, "column", 0);
    json_put_string(described, "presentationHint", "label");
}

/* A deep stack is walked only some way beyond where the client looks, so its total can grow. */
bool request_stack_trace(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    Session *session = adapter->session;
    uint32_t start = 0, levels = 0;
    if (!READ_FIELDS(arguments, error, OPTIONAL("startFrame", &start),
                     OPTIONAL("levels", &levels)) ||
        !select_thread(adapter, arguments, error))
        return false;
    json_t *frames = json_put_list(body, "stackFrames");
    uint64_t row = 0, end = levels ? (uint64_t)start + levels : UINT32_MAX;
    const Frame *frame;
    for (size_t number = 0;
         row <= end + FRAMES_COUNTED_AHEAD &&
         (frame = backtrace_frame(session, session_selection(session).thread, number));
         number++) {
        bool has_label = frame->native_call.is_made || frame_starts_awaiters(session, frame);
        if (has_label && row++ >= start && row <= end)
            describe_label(adapter, json_add_object(frames), frame);
        if (row++ >= start && row <= end)
            describe_frame(adapter, json_add_object(frames), frame);
    }
    json_put_number(body, "totalFrames", (int64_t)row);
    return true;
}

static void put_if_string(json_t *object, const char *name, Value text)
{
    CLEANUP(buffer_deinit) Buffer utf8 = {0};
    if (text.kind != VALUE_STRING)
        return;
    value_append_string(&utf8, &text);
    json_put_text(object, name, buffer_span(&utf8));
}

static json_t *describe_exception(const Context *context, const Value *exception, const char *path,
                                  unsigned depth)
{
    json_t *details = json_object();
    for (int brief = 0; brief <= 1; brief++) {
        CLEANUP(buffer_deinit) Buffer name = {0};
        type_spell(&name, exception->type, brief);
        json_put_text(details, brief ? "typeName" : "fullTypeName", buffer_span(&name));
    }
    json_put_string(details, "evaluateName", path);
    put_if_string(details, "message", exception_message(context, exception));
    Value trace;
    Error ignored;
    if (value_get_member(context, exception, SPAN("StackTrace"), &trace, &ignored))
        put_if_string(details, "stackTrace", trace);
    Value inner = value_field(context->session, exception, "_innerException");
    if (inner.kind == VALUE_OBJECT && depth < DEEPEST_INNER_EXCEPTION)
        json_array_append_new(json_put_list(details, "innerException"),
                              describe_exception(context, &inner,
                                                 arena_format(session_stop_arena(context->session),
                                                              "%s.InnerException", path),
                                                 depth + 1));
    return details;
}

bool request_exception_info(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    Session *session = adapter->session;
    if (!select_thread(adapter, arguments, error))
        return false;
    Value exception = value_of_exception(session);
    if (exception.kind != VALUE_OBJECT)
        return FAIL(error, "the thread has no exception");
    Context asked = context_of_frame(session, NULL),
            context = context_limited(&asked, CALLS_TO_SHOW);
    json_t *details = describe_exception(&context, &exception, "$exception", 0);
    StopReason reason = session_stop(session)->reason;
    json_put(body, "exceptionId", json_incref(json_object_get(details, "fullTypeName")));
    json_put(body, "description", json_incref(json_object_get(details, "message")));
    json_put_string(body, "breakMode",
                    reason == STOP_UNHANDLED        ? "unhandled"
                    : reason == STOP_USER_UNHANDLED ? "userUnhandled"
                                                    : "always");
    json_put(body, "details", details);
    return true;
}
