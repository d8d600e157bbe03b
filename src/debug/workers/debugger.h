/* The debugger as a face in ilk's own process sees it.
 *
 * It has a session without a process, which holds the breakpoints, the settings and the program's
 * file. A *run* is a program that it has launched or attached to. Each .NET process that is
 * debugged in a run is an *inferior*, as in gdb, and has a worker of its own (see worker.h). A face
 * sends what needs a process to the selected inferior, and does the rest with this session.
 *
 * Apart from the first five, these functions are for the control thread. */
#pragma once

#include "debug/workers/control.h"
#include "debug/workers/shared_state.h"
#include "target/lifetime.h"

typedef struct Debugger Debugger;

typedef struct InferiorInfo {
    unsigned number; /* Zero if there is no such inferior. */
    uint32_t process_id;
    const char *program;
    bool is_stopped, is_stop_shown, is_selected, answers;
    StopReason reason; /* Of its last stop. */
    ThreadId thread;
} InferiorInfo;

typedef enum Arrival {
    ARRIVAL_TAKEN,   /* It becomes an inferior. */
    ARRIVAL_OFFERED, /* Another ilk is being started for it: see debugger_catch. */
    ARRIVAL_REFUSED,
} Arrival;

/* The part of a front end that lives in ilk's own process. Only `describe` and `take_news` are
 * required. */
typedef struct DebuggerFace {
    const char *name; /* The name of the matching WorkerFace. */
    void (*describe)(void *face, Buffer *options);
    void (*take_news)(void *face, Span news);

    /* An inferior has stopped, and is now the selected one. */
    void (*show_stop)(void *face);

    /* Another process has started while one is being debugged. By default it is taken. */
    Arrival (*meet)(void *face, uint32_t process_id, const char *program);

    /* An inferior that the user has seen has ended, and the run goes on. If `is_reselected`, the
     * user's commands now go to another. */
    void (*show_end)(void *face, InferiorInfo inferior, bool is_reselected);

    FaceState state; /* Its `face` is passed to the functions above too. */
} DebuggerFace;

/* The listener hears of the run's end, of captured output, and notices. */
Debugger *debugger_create(DebuggerFace face, const SessionListener *listener);

/* Starts the control thread, which is at rest whenever the face should prompt. */
MUST_CHECK bool debugger_start(Debugger *debugger, Error *error);

/* Leaves any run. Fails if a worker's exit status reports an internal fault. */
MUST_CHECK bool debugger_destroy(Debugger *debugger, Error *error);

Control *debugger_control(Debugger *debugger);
Session *debugger_session(Debugger *debugger);

/* Beginning and ending a run. */

/* Starts the session's program afresh, from its file as it is now. */
MUST_CHECK bool debugger_run(Debugger *debugger, bool stops_at_entry, Error *error);

/* Appends the processes that could be attached to. Any thread may call it. */
void debugger_list_attachable(Arena *arena, AttachableProcesses *candidates);

/* Leaves the process stopped, without reporting the stop. */
MUST_CHECK bool debugger_attach(Debugger *debugger, uint32_t process_id, Error *error);

/* Takes a process that another ilk has offered, and is holding before its runtime starts. */
MUST_CHECK bool debugger_catch(Debugger *debugger, uint32_t process_id, Error *error);

/* Lets the processes that were offered run without a debugger. */
void debugger_withdraw_offers(Debugger *debugger);

/* debugger_require_run fails, with a message for the user, unless there is a run. */
bool debugger_has_run(const Debugger *debugger);
MUST_CHECK bool debugger_require_run(const Debugger *debugger, Error *error);

/* None of these tells the listener. debugger_leave kills a launched program, and detaches from any
 * other. */
MUST_CHECK bool debugger_detach(Debugger *debugger, Error *error);
void debugger_kill(Debugger *debugger);
void debugger_leave(Debugger *debugger);

/* Asks the program to end; a second call kills it. The exit is reported as usual. */
void debugger_terminate(Debugger *debugger);

/* See launch_give_input. */
MUST_CHECK bool debugger_give_input(Debugger *debugger, Span bytes, Error *error);

/* The process group of a launched program, which a terminal's signals are meant for. */
uint32_t debugger_process_group(const Debugger *debugger);

/* Inferiors. */

InferiorInfo debugger_inferior_at(const Debugger *debugger, size_t index);
InferiorInfo debugger_selected(const Debugger *debugger);

/* Pauses the inferior if it is running. Its stop is then shown. */
MUST_CHECK bool debugger_select(Debugger *debugger, unsigned number, Error *error);

/* Sends a request to WorkerFace.answer in the selected inferior's worker. There must be a selected
 * inferior. `reply` may be null, and is filled in after a failure too. */
MUST_CHECK bool debugger_ask(Debugger *debugger, Span request, Buffer *reply, Error *error);

/* Continues every inferior whose stop has been shown. */
MUST_CHECK bool debugger_continue(Debugger *debugger, Error *error);
