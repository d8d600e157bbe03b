/* The insides of the handles, for this folder alone. */
#pragma once

#include "os/stream.h"
#include "target/cordebug/com.h"
#include "target/cordebug/data_access.h"
#include "target/cordebug/watchdog.h"
#include "target/launch/image_log.h"
#include "target/launch/stack_limit.h"
#include "target/memory.h"
#include "target/process.h"
#include "target/registers.h"
#include "target/stack_size.h"

struct Target {
    ProcessId id, main_thread;
    const char *executable;
    Stream end;   /* See process_open_end. */
    Stream claim; /* See process_claim. */
    Watchdog *watchdog;
    Stream old_pipe; /* After a detach, the pipe that the runtime is about to replace. */
    ICorDebug *debugger;
    ICorDebugManagedCallback *callbacks;
    ICorDebugProcess *controller;
    ICorDebugEval *evaluation; /* Of the call that is under way. */
    Stream agent;              /* The connection to the agent. */
    const char *agent_path;
    Span agent_library; /* The bytes of the agent's library. */
    uint64_t runtime_address;
    DataAccess data;
    ImageLog image_log;
    MainStack main_stack;
    bool is_launched, enlarges_stacks;
    bool agent_owes_answer;
    bool has_runtime_async;
    bool disconnected, is_terminating;
    bool has_fault; /* The debugging library has reported that it cannot go on. */
    bool has_chosen_events, reports_all_exceptions;
    Buffer text; /* Of the last event. */
    VECTOR(ThreadId) frozen;
    ComPool modules;
    Arena arena;

    /* The pauses, and the halting events that were taken, which have not had their continue. */
    unsigned halts;

    /* Frames and values fetch their objects again once this has changed. */
    unsigned epoch;
    uint32_t major_version; /* Of the runtime; or zero. */

    /* What lasts until the stop is forgotten. */
    Arena stop_arena;
    ComPool stop;
    VECTOR(ICorDebugHandleValue *) handles; /* Each keeps an object from the garbage collector. */
};

/* Takes over a reference, which may be null, and keeps it until the stop is forgotten. */
static inline void *hold(Target *target, void *object)
{
    return com_pool_add(&target->stop, object);
}

/* Held until the stop is forgotten; or null. */
ICorDebugThread *process_thread(Target *target, ThreadId id);

/* Reads the agent's library, if that has not been done. Call it before taking another user, to whom
 * ilk's own folder may be closed. */
void agent_read_library(Target *target);

/* Takes over a reference, which may be null. The handle is disposed of with the stop. */
void hold_handle(Target *target, ICorDebugHandleValue *handle);

/* See MainStack. The process must stand still. */
void main_stack_settle(Target *target);

/* For target_catch and target_attach. process_connect connects the debugging library to the runtime
 * in a process that accepts a debugger. */
Target *process_create(void);
MUST_CHECK bool process_connect(Target *target, ProcessId id, const Notices *notices, Error *error);

struct TargetFrame {
    Target *target;
    struct Stack *stack;
    size_t index;
    uint64_t *homes; /* The addresses of its locals, once rewritten.c has sought them. */
    uint32_t home_count;
    bool hides_variables;
    TargetValue *state_machine; /* Set if the frame is suspended. */
};

/* Both are null if the frame has gone. A DynamicMethod's frame has only the first. */
ICorDebugNativeFrame *frame_native(const TargetFrame *frame);
ICorDebugILFrame *frame_object(const TargetFrame *frame);
ThreadId frame_thread(const TargetFrame *frame);

/* Fills in a prepared context with the registers as they are in a frame. */
MUST_CHECK bool frame_context(const TargetFrame *frame, ThreadContext *context);

/* Gives a reference to the machine code that a frame runs; or null. */
ICorDebugCode *frame_machine_code(const TargetFrame *frame);

/* As frame_machine_code, for any one native code version of a method. */
ICorDebugCode *method_machine_code(TargetModule *module, Token method);

struct TargetValue {
    Target *target;

    /* Gives a reference to the ICorDebugValue, from some of the fields below; or null. */
    ICorDebugValue *(*fetch)(const TargetValue *value);
    TargetValue *parent;
    const TargetFrame *frame;
    union {
        ICorDebugThread *thread;
        ICorDebugModule *module;
        ICorDebugType *type;
        ICorDebugValue *adopted;
    };
    uint64_t index;
    uint32_t element;
    Span signature;

    unsigned epoch;
    ICorDebugValue *object;
    ICorDebugValue *referent; /* The object, once references and boxes are followed. */
};

TargetValue *value_create(TargetValue recipe);

/* For an ICorDebugValue that stays valid while the process runs. Takes over the reference. */
TargetValue *value_adopt(Target *target, ICorDebugValue *object);

/* These give an ICorDebugValue that the value holds, or null. They accept null. */
ICorDebugValue *value_object(TargetValue *value);
ICorDebugValue *value_referent(TargetValue *value);

/* The variable itself: a by-ref is followed, but a reference to an object is not. */
ICorDebugValue *value_variable(TargetValue *value);
