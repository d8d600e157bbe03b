/* The fields of a session, for src/debug alone. They are grouped by how long they last. */
#pragma once

#include "debug/code_kind/images.h"
#include "debug/rewriting/deoptimizing.h"
#include "debug/session/session.h"
#include "debug/values/scratch.h"
#include "os/wait.h"
#include "target/memory.h"
#include "target/process.h"

typedef VECTOR(TargetEvent) TargetEvents;

typedef struct ShownStatement {
    uint64_t frame_address;
    uint32_t method;
    IlRange range;
} ShownStatement;

/* A func-eval that could not be aborted. */
typedef struct AbandonedCall {
    ThreadId thread;        /* Zero if there is none. */
    uint64_t frame_address; /* Of the frame that was stopped when it began. */
} AbandonedCall;

struct Session {
    /* For the whole session: the user's choices, and the listener. */
    SessionListener listener;
    LaunchOptions launch;
    Settings settings;
    Breakpoints breakpoints;
    Deoptimizations deoptimizations;
    Waitable interruptions; /* Ready while the user is asking to interrupt. */
    unsigned last_module_id, last_load_number;
    Arena lasting_arena;
    Map failed_servers;  /* Each costs a wait only once. */
    uint32_t stop_count; /* How many stops the listener has heard of. */
    bool has_run;        /* In ilk's own session, which has no process even during a run. */

    /* For the life of the process. Before there is a process, `program` is the only module. */
    Target *target;
    DebugModules modules;
    DebugModule *program; /* The one with the entry point, or null. */
    DebugModules dynamic_methods;
    ScratchVariables scratch;
    Images images;
    Exact exact;
    Map inliners_checked; /* By method with a breakpoint: the last load searched for inliners. */
    TargetEvents pending; /* Events of halted threads that are not yet handled. */
    VECTOR(Thread) threads;
    unsigned other_threads; /* How many there have been, besides the main one. */
    SessionState state;
    AbandonedCall abandoned;
    bool lacks_user_marks; /* Some user code lacks the runtime's Just My Code mark. */
    bool has_exited;       /* It is reported once nothing is looking at the process any more. */

    /* From the start of a step until the user next moves the program. */
    Step step;
    ShownStatement last_statement; /* Where the last breakpoint or step stopped. */

    /* Until the program runs again. */
    Stop stop;
    size_t selected_frame;
    ThreadId selected_thread;
    bool has_slow_code; /* Evaluating a value has timed out. */
    VECTOR(TargetKeptValue *) dropped_values;
    DebugModules unloaded;
    VECTOR(Buffer) old_images;
    Mappings mappings; /* Empty until they are asked for. */
    Arena arena;
    struct Machine *machine; /* The interpreter that works out values; null until it is needed. */
    DebugModules unused;     /* Assemblies that the program refers to and has not loaded. */
};

void session_init(Session *session, const SessionListener *listener);
void session_deinit(Session *session);

/* Releases what lasts until the program runs again. */
void session_forget_stop(Session *session);

/* Fails, with a message for the user, unless there is a target and it has the ability. */
MUST_CHECK bool session_require_ability(const Session *session, Ability ability, Error *error);
