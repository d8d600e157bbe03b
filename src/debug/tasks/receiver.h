/* Who will get the result of an async method or a task. This reads the framework's private fields,
 * and runs none of the program's code. */
#pragma once

#include "debug/session/threads.h"
#include "debug/values/value.h"

/* A suspended async method. */
typedef struct Receiver {
    Value state_machine;
    Place place;       /* Its await. It has no module if nothing waits yet, or only a thread. */
    bool has_callback; /* A ContinueWith lies on the way. */
} Receiver;

/* The way leads through combinators such as WhenAll. Of several methods, these give the first. */
Receiver receiver_of_method(Session *session, const Value *state_machine);
Receiver receiver_of_task(Session *session, const Value *task);

/* The `this` of a frame of MoveNext; otherwise unavailable. */
Value frame_state_machine(Session *session, const Frame *frame);

/* The task whose delegate the frame's thread is running, as for Task.Run. */
Value frame_current_task(Session *session, const Frame *frame);

/* The builder, and the task that it has made. A method has none before it first suspends. */
Value state_machine_builder(Session *session, const Value *state_machine);
Value state_machine_task(Session *session, const Value *state_machine);

/* The state machine that a task of a builder's holds; otherwise unavailable. */
Value task_state_machine(Session *session, const Value *task);

enum {
    STATE_RUNNING = -1,
    STATE_FINISHED = -2, /* Lower states are those of an iterator between two items. */
};

int32_t state_machine_state(Session *session, const Value *state_machine);

/* The start of its MoveNext. */
Place state_machine_method(Session *session, const Value *state_machine);

/* Among a task's m_stateFlags. */
enum {
    TASK_RAN_TO_COMPLETION = 0x1000000,
    TASK_COMPLETED = TASK_RAN_TO_COMPLETION | 0x400000 | 0x200000, /* Or cancelled, or faulted. */
    TASK_NOTIFIES_DEBUGGER = 0x10000000,
};

/* Zero for anything but a task. */
uint32_t task_flags(Session *session, const Value *task);
