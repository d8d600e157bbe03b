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
    uint32_t last_stop; /* The JIT's last sequence point at or before the place. */
    bool is_at_stop;
    bool is_after_call;  /* The call at its place has just returned. */
    bool is_rewritten;   /* Its code comes from a ReJIT. */
    bool is_deoptimised; /* The ReJIT used the method's own IL. */
    bool is_exact;       /* The ReJIT used ilk's rewritten IL, in `rewrite`. */
    bool is_suspended;   /* It is of an async method that awaits, and is on no stack. */
    Rewrite *rewrite;
    TargetNativeCall native_call; /* The native code that it has called, if any. */
} Frame;

/* Where its next machine instruction lies; or zero. */
uint64_t frame_instruction_address(const Frame *frame);

/* The next instruction after `offset` at which the frame can stop; null unless the frame is
 * exact. */
const TypedInstruction *frame_next_step(const Frame *frame, uint32_t offset);

/* The offset of the last instruction that executes in the same step as the frame's current one. */
uint32_t frame_last_in_step(const Frame *frame);

typedef struct Thread {
    ThreadId id;
    unsigned number;              /* The main thread is 1, and the rest count on as they start. */
    bool exception_met_user_code; /* The exception in flight has reached user code. */
    VECTOR(const Frame *) frames; /* As far as they were asked for. */
    bool has_all_frames;
    VECTOR(const Frame *) awaiters; /* Likewise; see backtrace.h. */
    bool has_all_awaiters;
    const Frame *awaited; /* The frame that the first of them awaits. */
} Thread;

void session_add_thread(Session *session, ThreadId id);
void session_remove_thread(Session *session, ThreadId id);

/* Null if there is no such thread. The pointer is invalid once a thread starts or ends. */
Thread *session_thread(Session *session, ThreadId id);

/* In the order of their numbers; null beyond the last. */
const Thread *session_nth_thread(const Session *session, size_t index);

/* By its number or its id. Null if there is none. */
const Thread *session_find_thread(const Session *session, uint32_t number);

/* Appends the name that the program gave it, if any. The main thread always has one. */
void session_name_thread(Session *session, ThreadId id, Buffer *name);

/* See freezing.h. */
bool session_thread_is_frozen(const Session *session, ThreadId id);

/* What the user is looking at. It means nothing unless the program is stopped. */
typedef struct FrameSelection {
    ThreadId thread;
    size_t frame; /* Its number. */
} FrameSelection;

FrameSelection session_selection(const Session *session);
void session_restore_selection(Session *session, FrameSelection selection);

/* Selects its innermost frame too. */
void session_select_thread(Session *session, ThreadId id);

/* These return null if there is no such frame on the stack. session_frame looks at the selected
 * thread. */
const Frame *session_thread_frame(Session *session, ThreadId id, size_t number);
const Frame *session_frame(Session *session, size_t number);

/* A frame of a method, or one whose machine code starts at an address; or null. The selected frame
 * is tried first, then the rest of its thread, and then the other threads. */
const Frame *session_frame_of_method(Session *session, Place method);
const Frame *session_frame_of_code(Session *session, uint64_t start);

/* Both return null if the program is not stopped in managed code. session_require_frame says
 * why. */
const Frame *session_selected_frame(Session *session);
const Frame *session_require_frame(Session *session, Error *error);

MUST_CHECK bool session_select_frame(Session *session, size_t number, Error *error);

/* The innermost frame of user code, or null. session_select_user_frame selects it, if there is
 * one. */
const Frame *session_user_frame(Session *session, ThreadId id);
bool session_select_user_frame(Session *session);

void session_forget_frames(Session *session);
