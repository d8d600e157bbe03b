#include "debug/session/backtrace.h"

#include "base/path.h"
#include "debug/modules/user_code.h"
#include "debug/session/session_private.h"
#include "debug/tasks/async_method.h"

enum {
    MOST_AWAITERS = 100000, /* Methods can await each other in a cycle. */
    MOST_MODULES_NAMED = 2,
};

Frame *frame_of_receiver(Session *session, ThreadId id, const Receiver *receiver)
{
    Frame *frame = ARENA_NEW(&session->arena, Frame, 1);
    *frame = (Frame){
        .thread = id,
        .handle = target_frame_suspended(session->target, id, receiver->state_machine.handle),
        .place = receiver->place,
        .last_stop = receiver->place.offset,
        .is_suspended = true};
    return frame;
}

static Receiver receiver_of_frame(Session *session, const Frame *frame)
{
    if (span_is(place_own_name(frame->place), "ExecuteWithThreadLocal")) {
        Value task = frame_current_task(session, frame);
        return receiver_of_task(session, &task);
    }
    Value state_machine = frame_state_machine(session, frame);
    return receiver_of_method(session, &state_machine);
}

const Frame *thread_find_awaited(Session *session, ThreadId id, Receiver *receiver)
{
    const Frame *frame = session_thread_frame(session, id, 0);
    while (frame && !(*receiver = receiver_of_frame(session, frame)).place.module)
        frame = session_thread_frame(session, id, frame->number + 1);
    return frame;
}

static bool is_listed(Session *session, Thread *thread, const Receiver *receiver)
{
    if (!thread->awaiters.count)
        return false;
    Value first = frame_state_machine(session, thread->awaiters.items[0]);
    return value_address(&first) == value_address(&receiver->state_machine);
}

/* All of the stack has been read. */
static bool read_next_awaiter(Session *session, Thread *thread)
{
    Receiver receiver = {0};
    if (thread->awaiters.count)
        receiver = receiver_of_frame(session, *VECTOR_LAST(&thread->awaiters));
    else
        thread->awaited = thread_find_awaited(session, thread->id, &receiver);
    if (!receiver.place.module || thread->awaiters.count == MOST_AWAITERS ||
        is_listed(session, thread, &receiver))
        return false;
    Frame *frame = frame_of_receiver(session, thread->id, &receiver);
    frame->number = thread->frames.count + thread->awaiters.count;
    VECTOR_PUSH(&thread->awaiters, frame);
    return true;
}

const Frame *backtrace_frame(Session *session, ThreadId id, size_t number)
{
    const Frame *frame = session_thread_frame(session, id, number);
    Thread *thread = session_thread(session, id);
    if (frame || !thread)
        return frame;
    size_t index = number - thread->frames.count;
    while (index >= thread->awaiters.count && !thread->has_all_awaiters)
        thread->has_all_awaiters = !read_next_awaiter(session, thread);
    return index < thread->awaiters.count ? thread->awaiters.items[index] : NULL;
}

bool frame_starts_awaiters(Session *session, const Frame *frame)
{
    return frame->is_suspended &&
           frame->number == session_thread(session, frame->thread)->frames.count;
}

static const Frame *first_awaiter(Session *session, Thread *thread)
{
    session_thread_frame(session, thread->id, SIZE_MAX);
    return backtrace_frame(session, thread->id, thread->frames.count);
}

const Frame *frame_caller(Session *session, const Frame *frame)
{
    Thread *thread = session_thread(session, frame->thread);
    const Frame *awaiter = place_is_move_next(frame->place) ? first_awaiter(session, thread) : NULL;
    return awaiter && thread->awaited == frame
               ? awaiter
               : backtrace_frame(session, frame->thread, frame->number + 1);
}

const Frame *frame_callee(Session *session, const Frame *frame)
{
    const Frame *awaited = session_thread(session, frame->thread)->awaited;
    if (frame_starts_awaiters(session, frame) && place_is_move_next(awaited->place))
        return awaited;
    return frame->number ? backtrace_frame(session, frame->thread, frame->number - 1) : NULL;
}

/* An async method that has finished stays on the stack while it resumes the one that awaits it. */
static bool is_plumbing(Session *session, const Frame *frame)
{
    return !place_is_user_code(session, frame->place) ||
           (frame->number && (place_is_kickoff(frame->place) || place_is_in_ending(frame->place)));
}

static bool can_fold(Session *session, const Frame *frame, const Frame *first)
{
    FrameSelection selection = session_selection(session);
    return frame && frame->is_suspended == first->is_suspended && is_plumbing(session, frame) &&
           (frame->thread != selection.thread || frame->number != selection.frame);
}

size_t frame_count_folded(Session *session, const Frame *frame)
{
    if (!session->settings.just_my_code || !can_fold(session, frame, frame))
        return 0;
    const Frame *user = session_user_frame(session, frame->thread);
    if (!frame->is_suspended && (!user || frame->number < user->number))
        return 0;
    size_t count = 1;
    while (can_fold(session, backtrace_frame(session, frame->thread, frame->number + count), frame))
        count++;
    return count > 1 || frame->is_suspended ? count : 0;
}

/* The user's own modules have only the compiler's methods in such a run. */
static void spell_modules(Buffer *text, Session *session, const Frame *first, size_t count)
{
    CLEANUP(map_deinit) Map seen = {0};
    for (size_t i = 0; i < count; i++) {
        const DebugModule *module =
            backtrace_frame(session, first->thread, first->number + i)->place.module;
        if (module->is_user_code || map_insert(&seen, MAP_KEY(module->id))->value++ ||
            seen.count > MOST_MODULES_NAMED)
            continue;
        buffer_format(text, "%s%.*s", seen.count == 1 ? " in " : ", ",
                      SPAN_ARGS(path_stem(debug_module_name(module))));
    }
    if (seen.count > MOST_MODULES_NAMED)
        buffer_format(text, " and %zu more", seen.count - MOST_MODULES_NAMED);
}

void frames_spell_folded(Buffer *text, Session *session, const Frame *first, size_t count)
{
    if (count == 1)
        buffer_format(text, "[#%zu: 1 frame", first->number);
    else
        buffer_format(text, "[#%zu to #%zu: %zu frames", first->number, first->number + count - 1,
                      count);
    spell_modules(text, session, first, count);
    buffer_char(text, ']');
}
