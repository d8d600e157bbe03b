/* Giving each thread that a launched program starts a larger stack (see
 * target/stack_size.h).
 *
 * Every managed thread, the pool's too, starts in the core library's Thread.StartCore. A breakpoint
 * there changes the size that the thread is about to ask for. */
#pragma once

#include "debug/modules/place.h"
#include "target/event.h"

typedef struct Session Session;

/* Watches nothing when zeroed. */
typedef struct ThreadStacks {
    TargetBreakpoint *at_start;
    Place start;           /* Its module is the core library. */
    uint64_t default_size; /* Zero until a thread has needed it. */
    unsigned start_count;
    bool is_prepared, is_armed;
} ThreadStacks;

void thread_stacks_enter_module(Session *session, DebugModule *module);

/* Call it when the program has just been continued. */
void thread_stacks_prepare(Session *session);
void thread_stacks_deinit(ThreadStacks *stacks);

/* Returns whether the event was for the internal breakpoint in StartCore, and so is handled. */
bool thread_stacks_on_breakpoint(Session *session, const TargetEvent *event);
