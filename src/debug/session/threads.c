#include "debug/session/threads.h"

#include "analysis/spill/spill_steps.h"
#include "debug/modules/dynamic_method.h"
#include "debug/modules/loading.h"
#include "debug/modules/user_code.h"
#include "debug/session/backtrace.h"
#include "debug/session/session_private.h"
#include "debug/values/value.h"
#include "format/metadata/flags.h"
#include "target/lifetime.h"
#include "target/native_code.h"
#include "target/rewritten.h"

static void report(const Session *session, ThreadId id, bool is_alive)
{
    TELL(&session->listener, thread_changed, id, is_alive);
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(((const Thread *)a)->number, ((const Thread *)b)->number);
}

/* An attach can report a thread twice, and a thread that has yet to start has no id. */
void session_add_thread(Session *session, ThreadId id)
{
    if (!id || session_thread(session, id))
        return;
    bool is_main = id == target_main_thread(session->target);
    VECTOR_PUSH(&session->threads,
                (Thread){.id = id, .number = is_main ? 1 : ++session->other_threads + 1});
    if (is_main)
        VECTOR_SORT(&session->threads, compare_numbers);
    report(session, id, true);
}

void session_remove_thread(Session *session, ThreadId id)
{
    Thread *ended = session_thread(session, id);
    if (!ended)
        return;
    vector_deinit(&ended->frames);
    vector_deinit(&ended->awaiters);
    VECTOR_REMOVE_IF(thread, &session->threads, thread->id == id);
    report(session, id, false);
}

Thread *session_thread(Session *session, ThreadId id)
{
    VECTOR_EACH (thread, &session->threads)
        if (thread->id == id)
            return thread;
    return NULL;
}

const Thread *session_nth_thread(const Session *session, size_t index)
{
    return index < session->threads.count ? &session->threads.items[index] : NULL;
}

const Thread *session_find_thread(const Session *session, uint32_t number)
{
    VECTOR_EACH (thread, &session->threads)
        if (thread->number == number || thread->id == number)
            return thread;
    return NULL;
}

void session_name_thread(Session *session, ThreadId id, Buffer *name)
{
    Value thread = value_read(session, target_thread_object(session->target, id), NULL);
    Value given = value_field(session, &thread, "_name");
    if (given.kind == VALUE_STRING && given.length)
        value_append_string(name, &given);
    else if (id == target_main_thread(session->target))
        buffer_text(name, "Main Thread");
}

bool session_thread_is_frozen(const Session *session, ThreadId id)
{
    return target_thread_is_frozen(session->target, id);
}

FrameSelection session_selection(const Session *session)
{
    return (FrameSelection){session->selected_thread, session->selected_frame};
}

void session_restore_selection(Session *session, FrameSelection selection)
{
    session->selected_thread = selection.thread;
    session->selected_frame = selection.frame;
}

void session_select_thread(Session *session, ThreadId id)
{
    session->selected_thread = id;
    session->selected_frame = 0;
}

static const TypedInstruction *last_in_step(const Frame *frame, uint32_t offset)
{
    const TypedInstruction *first =
        frame->is_exact ? typing_at(&frame->rewrite->typing, offset) : NULL;
    return first && first->is_reachable ? spill_step_end(&frame->rewrite->typing, first) : NULL;
}

const TypedInstruction *frame_next_step(const Frame *frame, uint32_t offset)
{
    const TypedInstruction *last = last_in_step(frame, offset);
    return last && last->instruction.info->flow <= FLOW_FORK ? last + 1 : NULL;
}

uint32_t frame_last_in_step(const Frame *frame)
{
    const TypedInstruction *last = last_in_step(frame, frame->place.offset);
    return last ? last->instruction.offset : frame->place.offset;
}

static void recognise_code(Session *session, Frame *frame)
{
    uint32_t size = target_frame_rewritten_size(frame->handle);
    Rewrite *rewrite = size ? exact_rewrite(&session->exact, frame->place) : NULL;
    frame->is_rewritten = size;
    frame->is_exact = rewrite && !rewrite->refusal && rewrite->spill.code_size == size;
    frame->is_deoptimised = size && !frame->is_exact && size == place_code_size(frame->place);
    frame->rewrite = frame->is_exact ? rewrite : NULL;
}

uint64_t frame_instruction_address(const Frame *frame)
{
    uint32_t offset;
    return target_frame_native_offset(frame->handle, &offset)
               ? target_frame_code_address(frame->handle) + offset
               : 0;
}

/* Whether the frame is inside the runtime only in order to report its thread's debugger event. */
static bool is_reporting(const Session *session, const Frame *frame)
{
    bool is_being_judged = session->state == SESSION_RUNNING;
    return !frame->number && (is_being_judged || (frame->thread == session->stop.thread &&
                                                  session->stop.reason != STOP_PAUSE));
}

static void move_to_call(Frame *frame, const Frame *callee)
{
    if (!callee ||
        !place_find_call(&frame->place, target_frame_stop_after(frame->handle, frame->last_stop),
                         place_own_name(callee->place)))
        frame->place = place_of_call(frame->place);
}

static bool read_next_frame(Session *session, Thread *thread)
{
    size_t number = thread->frames.count;
    TargetFrameInfo info = {.handle = number ? (*VECTOR_LAST(&thread->frames))->handle : NULL};
    DebugModule *module = NULL;
    while (!module) {
        if (!target_thread_frame(session->target, thread->id, info.handle, &info))
            return false;
        module = info.module ? session_module(session, info.module)
                             : dynamic_method_module(session, info.dynamic_method);
    }
    /* If a call ends right at a sequence point, the runtime reports that point instead of the
     * call. */
    bool is_calling = number && info.address != session->abandoned.frame_address;
    if (is_calling && info.exact && target_frame_offset_before(info.handle, &info.offset))
        info.exact = false;
    bool has_returned = thread->id == session->step.thread && session->step.left_frame;
    Frame *frame = ARENA_NEW(&session->arena, Frame, 1);
    *frame = (Frame){.thread = thread->id,
                     .number = number,
                     .handle = info.handle,
                     .address = info.address,
                     .place = {module, info.module ? token_row(info.method) : 1, info.offset},
                     .last_stop = info.offset,
                     .is_at_stop = info.exact,
                     .is_after_call = !number && !info.exact && has_returned};
    if (!is_reporting(session, frame)) {
        frame->native_call = info.native_call;
        frame->native_call.is_made |= !number && target_frame_is_in_native_call(info.handle);
    }
    if (place_has_flag(frame->place, IMPL_ASYNC))
        target_frame_hide_variables(frame->handle);
    recognise_code(session, frame);
    /* Optimised code does not say which call has returned, but the step saw it under way. */
    if (!frame->is_exact && frame->is_after_call && info.address == session->step.caller &&
        place_same_method(frame->place, session->step.call) && session->step.returns.is_back)
        frame->place = session->step.call;
    else if (!frame->is_exact && info.offset != UNKNOWN_OFFSET &&
             (is_calling || frame->is_after_call))
        move_to_call(frame, number ? *VECTOR_LAST(&thread->frames) : NULL);
    VECTOR_PUSH(&thread->frames, frame);
    return true;
}

const Frame *session_thread_frame(Session *session, ThreadId id, size_t number)
{
    Thread *thread = session_thread(session, id);
    while (thread && number >= thread->frames.count && !thread->has_all_frames)
        thread->has_all_frames = !read_next_frame(session, thread);
    return thread && number < thread->frames.count ? thread->frames.items[number] : NULL;
}

const Frame *session_frame(Session *session, size_t number)
{
    return session_thread_frame(session, session->selected_thread, number);
}

typedef struct FrameQuery {
    Place method;
    uint64_t code_start;
} FrameQuery;

static bool matches(const Frame *frame, FrameQuery query)
{
    return query.method.module ? place_same_method(frame->place, query.method)
                               : target_frame_code_address(frame->handle) == query.code_start;
}

static const Frame *find_in_thread(Session *session, ThreadId thread, FrameQuery query)
{
    const Frame *frame = session_thread_frame(session, thread, 0);
    while (frame && !matches(frame, query))
        frame = session_thread_frame(session, thread, frame->number + 1);
    return frame;
}

static const Frame *find_frame(Session *session, FrameQuery query)
{
    const Frame *frame = session_selected_frame(session);
    if (!frame || frame->is_suspended || !matches(frame, query))
        frame = find_in_thread(session, session->selected_thread, query);
    VECTOR_EACH (thread, &session->threads)
        if (!frame)
            frame = find_in_thread(session, thread->id, query);
    return frame;
}

const Frame *session_frame_of_method(Session *session, Place method)
{
    return find_frame(session, (FrameQuery){.method = method});
}

const Frame *session_frame_of_code(Session *session, uint64_t start)
{
    return find_frame(session, (FrameQuery){.code_start = start});
}

const Frame *session_selected_frame(Session *session)
{
    return backtrace_frame(session, session->selected_thread, session->selected_frame);
}

const Frame *session_require_frame(Session *session, Error *error)
{
    return session_select_frame(session, session->selected_frame, error)
               ? session_selected_frame(session)
               : NULL;
}

bool session_select_frame(Session *session, size_t number, Error *error)
{
    if (!session_require_stop(session, error))
        return false;
    if (!session_frame(session, 0))
        return FAIL(error, "the thread is not in managed code");
    if (!backtrace_frame(session, session->selected_thread, number))
        return FAIL(error, "there is no frame %zu", number);
    session->selected_frame = number;
    return true;
}

const Frame *session_user_frame(Session *session, ThreadId id)
{
    const Frame *frame = session_thread_frame(session, id, 0);
    while (frame && !place_is_user_code(session, frame->place))
        frame = session_thread_frame(session, id, frame->number + 1);
    return frame;
}

bool session_select_user_frame(Session *session)
{
    const Frame *frame = session_user_frame(session, session->selected_thread);
    if (frame)
        session->selected_frame = frame->number;
    return frame;
}

void session_forget_frames(Session *session)
{
    VECTOR_EACH (thread, &session->threads) {
        thread->frames.count = thread->awaiters.count = 0;
        thread->has_all_frames = thread->has_all_awaiters = false;
    }
    session->selected_frame = 0;
}
