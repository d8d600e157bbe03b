/* A thread's calls as the user sees them: the frames on its stack, and then the async methods that
 * await those. The numbers run on from the one kind to the other. */
#pragma once

#include "debug/tasks/receiver.h"

/* Null beyond the last. */
const Frame *backtrace_frame(Session *session, ThreadId id, size_t number);

/* A frame for a suspended method. It lasts until the program runs again. */
Frame *frame_of_receiver(Session *session, ThreadId id, const Receiver *receiver);

/* The innermost frame on the stack that an async method awaits, and that method; or null. */
const Frame *thread_find_awaited(Session *session, ThreadId id, Receiver *receiver);

/* The frame that `up` or `down` leads to, or null. Between a method and the one that awaits it,
 * these pass over the frames that merely resumed it. */
const Frame *frame_caller(Session *session, const Frame *frame);
const Frame *frame_callee(Session *session, const Frame *frame);

/* Whether the frame is the first of those that await. */
bool frame_starts_awaiters(Session *session, const Frame *frame);

/* How many frames from this one on are other people's code, and can be shown as one line; or zero.
 * The selected frame is never folded, nor are those that the user's code is waiting in. */
size_t frame_count_folded(Session *session, const Frame *frame);

/* Appends `[#2 to #9: 8 frames in System.Private.CoreLib]`. */
void frames_spell_folded(Buffer *text, Session *session, const Frame *first, size_t count);

#define AWAITERS_LABEL "[Awaited by]"
