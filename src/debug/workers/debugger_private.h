/* The insides of a Debugger, for this folder alone. */
#pragma once

#include "debug/session/session_private.h"
#include "debug/workers/debugger.h"
#include "debug/workers/link.h"
#include "os/child.h"
#include "target/launch/launch.h"
#include "target/launch/processes.h"

enum {
    MOST_INFERIORS = MOST_WAITABLES - 8, /* At one time. A few other things are waited for too. */
    CHECK_MILLISECONDS = 250,
};

/* A debugged process, and our end of the link to its worker. */
typedef struct Inferior {
    unsigned number;
    ProcessKey process;
    const char *program;
    Arena arena;

    ChildProcess worker;
    Link link; /* Closed once the worker has gone. */
    SharedState shared;
    WorkerStatus status;
    uint32_t shown_stops;
    bool is_stalled; /* The worker does not answer, for now or for good. */
    bool was_suspended;
    bool is_done; /* The process has ended, or is no longer ours. */

    uint32_t requests, replies; /* A reply that comes too late is dropped. */
    Buffer reply;
} Inferior;

/* A process that waits for another ilk to catch it. */
typedef struct Offer {
    ProcessKey process;
    Deadline deadline;
} Offer;

typedef struct Run {
    bool is_on;
    Launch *launch; /* Null after attaching. */
    VECTOR(Inferior *) inferiors;
    Inferior *selected;
    unsigned last_number;
    VECTOR(Offer) offers;
    bool stops_at_entry; /* In the next inferior. */
    bool awaits_stop;    /* The face is not to prompt. */
    bool is_terminating;
    Deadline step_patience; /* A step that lasts longer may be waiting for another inferior. */
    bool is_step_explained;

    bool has_command_ended;
    ProcessExit exit;
    Deadline survival; /* A process that outlives this deadline is detached. */
} Run;

struct Debugger {
    Session session;
    Control control;
    DebuggerFace face;
    Run run;
    VECTOR(ChildProcess) departed; /* Workers that were told to leave, and are not reaped yet. */
    int worker_failure;            /* The exit status of a worker that failed. */
};

/* inferior.c */

/* Starts a worker for the process, and adds the inferior to the run. Gives null on a failure. */
Inferior *inferior_create(Debugger *debugger, uint32_t process_id, Error *error);

/* Tells the worker to leave its process, and gives it a moment to. */
void inferior_destroy(Debugger *debugger, Inferior *inferior);

/* Takes what the worker has sent. The link must be readable. */
void inferior_receive(Debugger *debugger, Inferior *inferior);

/* Notices a worker that is suspended, and the end of a process whose worker cannot tell of it. */
void inferior_check(Debugger *debugger, Inferior *inferior);

/* Waits for the reply, which may be null. */
MUST_CHECK bool inferior_request(Debugger *debugger, Inferior *inferior, Message request,
                                 Buffer *reply, Error *error);

static inline bool inferior_answers(const Inferior *inferior)
{
    return stream_is_open(inferior->link.socket) && !inferior->is_stalled;
}

static inline bool inferior_is_stopped(const Inferior *inferior)
{
    return inferior->status.state == SESSION_STOPPED;
}

/* Reaps the departed workers that end soon. With `is_last`, waits a moment for each. */
void debugger_reap(Debugger *debugger, bool is_last);

/* debugger.c */

/* Waits for a message from any worker or for output, and takes that. It starts and ends no
 * inferior, so it can be called while one is in use. */
void debugger_pump(Debugger *debugger, bool takes_interruptions, int milliseconds);

/* Passes on what the program has written so far. */
void debugger_take_output(Debugger *debugger);

/* Sends each worker the changes to the shared state that it lacks. */
void debugger_publish(Debugger *debugger);

/* Destroys an inferior that is done, and decides which inferior is selected next. */
void debugger_remove_ended(Debugger *debugger, Inferior *inferior);

/* run.c */

/* Takes one of the launch's events. */
void run_serve_launch(Debugger *debugger);

/* Removes the inferiors that are done, and ends the run if it is over. */
void run_settle(Debugger *debugger);
