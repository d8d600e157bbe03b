/* The program's threads and their frames, and which of them the user is looking at. */
#pragma once

#include "debug/rewriting/exact.h"

typedef struct Session Session;

/* Valid until the program runs again. */
typedef struct Frame {
    ThreadId thread;
    size_t number; /* The innermost is 0. */
    TargetFrame *handle;
    uint64_t address;
    Place place;
    uint32_t last_stop; /* The JIT's, which may lie some instructions before the place. */
    bool is_at_stop;
    bool is_after_call;  /* The call at its place has just returned. */
    bool is_rewritten;   /* Its code was compiled on request, from a body that may be */
    bool is_deoptimised; /* the method's own, */
    bool is_exact;       /* or ours: */
    Rewrite *rewrite;
    TargetNativeCall native_call; /* What it has called, if that is not the next frame in. */
} Frame;

/* Where its next machine instruction lies; or zero. */
uint64_t frame_instruction_address(const Frame *frame);

/* The instruction with a stop that follows the one at `offset`; null unless the frame is exact. */
const TypedInstruction *frame_next_step(const Frame *frame, uint32_t offset);

/* The offset of the last instruction that is one step with the frame's. */
uint32_t frame_last_in_step(const Frame *frame);

typedef struct Thread {
    ThreadId id;
    unsigned number;              /* The main thread is 1, and the rest count on as they start. */
    bool exception_met_user_code; /* The one for which a handler is being sought. */
    VECTOR(const Frame *) frames; /* As far as they were asked for. */
    bool has_all_frames;
} Thread;

void session_add_thread(Session *session, ThreadId id);
void session_remove_thread(Session *session, ThreadId id);

/* Null if there is none. It moves when a thread starts or ends. */
Thread *session_thread(Session *session, ThreadId id);

/* In the order of their numbers; null beyond the last. */
const Thread *session_nth_thread(const Session *session, size_t index);

/* By its number or its id. Null if there is none. */
const Thread *session_find_thread(const Session *session, uint32_t number);

/* Appends the name that the program gave it, if any. The main thread always has one. */
void session_name_thread(Session *session, ThreadId id, Buffer *name);

/* What the user is looking at. It means nothing unless the program is stopped. */
typedef struct FrameSelection {
    ThreadId thread;
    size_t frame; /* Its number. */
} FrameSelection;

FrameSelection session_selection(const Session *session);
void session_restore_selection(Session *session, FrameSelection selection);

/* Selects its innermost frame too. */
void session_select_thread(Session *session, ThreadId id);

/* These give null if there is no such frame. The second looks at the selected thread. */
const Frame *session_thread_frame(Session *session, ThreadId id, size_t number);
const Frame *session_frame(Session *session, size_t number);

/* A frame of a method, or one whose machine code starts at an address; or null. The selected frame
 * is tried first, then the rest of its thread, and then the other threads. */
const Frame *session_frame_of_method(Session *session, Place method);
const Frame *session_frame_of_code(Session *session, uint64_t start);

/* Both give null if the program is not stopped in managed code. The second says why. */
const Frame *session_selected_frame(Session *session);
const Frame *session_require_frame(Session *session, Error *error);

MUST_CHECK bool session_select_frame(Session *session, size_t number, Error *error);

/* The innermost frame of the user's code, or null. The second selects it, if there is one. */
const Frame *session_user_frame(Session *session, ThreadId id);
bool session_select_user_frame(Session *session);

void session_forget_frames(Session *session);
